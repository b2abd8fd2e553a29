from statistics import mean, pstdev, stdev


def paired_error(spreads, correlation, n):
    # Two coins that agree this often have that correlation.
    x, y = spreads
    agree = round(20 * (1 + correlation))
    differences = [y - x, x - y] * agree + [y + x, -y - x] * (40 - agree)
    return pstdev(differences) / n**0.5


def method_interval(means, factor):
    return mean(means) - factor * stdev(means) / len(means) ** 0.5


def winners_excess(true, noise):
    return mean(
        x if true[0] + x > true[1] + y else y
        for x in (noise[0], -noise[0])
        for y in (noise[1], -noise[1])
    )
