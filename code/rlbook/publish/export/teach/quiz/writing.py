"""Write an edition's quizzes into the kit."""

from rlbook.files.problems import SourceError
from rlbook.present.language import using
from rlbook.publish.export.teach.quiz.moodle import Bank
from rlbook.publish.export.teach.quiz.sheets import paper_fonts, sheets_and_key
from rlbook.publish.export.teach.quiz.variants import draw_quiz
from rlbook.publish.html.site import Job, Written


def write_quizzes(job: Job) -> Written:
    """`quiz.xml`, and each chapter's sheets and key in `quiz`."""
    kit, outline, written = job.site.kit, job.outline, Written()
    if not (kit and outline):
        return written
    bank, files, fonts = Bank(outline.title), {}, paper_fonts(job.scratch)
    wordless, without = [], []
    for entry in outline.entries:
        title = f"{entry.number}. {entry.title}" if entry.number else entry.title
        with using(job.language):
            try:
                quiz, left_out = draw_quiz(job.pages[entry.name].chapter, kit.private)
            except SourceError as error:
                written.problems += error.problems
                continue
            for family in quiz:
                # Moodle sorts categories as text.
                bank.add(title.zfill(len(title) + (len(entry.number) == 1)), family)
            if quiz:
                sheets, key = sheets_and_key(outline.title, title, quiz, fonts)
                files[f"quiz/{entry.name}.html"] = sheets.encode()
                files[f"quiz/{entry.name}.key.html"] = key.encode()
        wordless += [f"{name} ({entry.name})" for name in left_out]
        without += [entry.name] if entry.number and not (quiz or left_out) else []
    for place, content in (files | {"quiz.xml": bank.xml()}).items():
        path = kit.folder / outline.code / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    if wordless:
        names = ", ".join(wordless)
        written.notes.add(f"Left out of {outline.code}, for want of a text: {names}.")
    if without:
        written.notes.add(f"These chapters have no quiz: {', '.join(without)}.")
    return written
