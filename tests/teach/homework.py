"""Ways to read and fill in a homework notebook."""

import copy


def cell_of(notebook, grade_id):
    (cell,) = (
        cell
        for cell in notebook["cells"]
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
    )
    return cell


def code_cell(source, **metadata):
    return {
        "cell_type": "code",
        "id": "own",
        "metadata": metadata,
        "source": source,
        "execution_count": None,
        "outputs": [],
    }


def answering(released, answers):
    notebook = copy.deepcopy(released)
    for grade_id, code in answers.items():
        cell_of(notebook, grade_id)["source"] = code
    return notebook
