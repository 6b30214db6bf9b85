"""The commands that `project.yml` runs. Each imports what it needs when it is called."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..files.finding import find_files
from ..files.reading import TextFile
from ..files.writing import refuse_overwriting
from .options import EncodingOption, InputFormatOption, import_spacy

_Output = Annotated[Path, typer.Argument(help="The file to write.")]
_Gold = Annotated[Path, typer.Argument(exists=True, help="A DocBin, or a folder of them.")]
_Teacher = Annotated[Path, typer.Argument(exists=True, help="The file that `teach` wrote.")]


def convert(
    source: Annotated[
        Path, typer.Argument(help="A CoNLL-U file, or with --bio a column file.")
    ],
    output: _Output,
    bio: Annotated[bool, typer.Option("--bio", help="Read BIO entity labels.")] = False,
    harmonise: Annotated[
        bool, typer.Option("--harmonise", help="Follow ISDT r2.17, and blank what is a slip.")
    ] = False,
    tags_only: Annotated[
        bool, typer.Option("--tags-only", help="Leave out lemmas and features.")
    ] = False,
    verb_features: Annotated[
        bool, typer.Option("--verb-features", help="Leave out features, but for verbs'.")
    ] = False,
    posts: Annotated[
        bool, typer.Option("--posts", help="A unit may hold several sentences, as tweets do.")
    ] = False,
    single: Annotated[bool, typer.Option("--single", help="One sentence a document.")] = False,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Convert a treebank, with fused tokens whole, or an entity file to a DocBin."""
    refuse_overwriting(find_files([source]), output)
    import_spacy()
    from ..training.annotated import join_sentences, write_corpus
    from ..training.convert import read_bio, read_treebank

    file = TextFile(source, encoding)
    options = {
        "isdt": harmonise,
        "tags_only": tags_only,
        "verb_features": verb_features,
        "posts": posts,
    }
    sentences = read_bio(file) if bio else read_treebank(file, **options)
    if (first := next(sentences, None)) is None:
        raise InputError(f"{source}: there is no sentence to convert")
    sentences = chain([first], sentences)
    count = write_corpus(output, sentences if single else join_sentences(sentences))
    print(f"Wrote {count} documents.")


def written(
    folder: Annotated[Path, typer.Argument(exists=True, help="Sentences with marked words.")],
    output: _Output,
    held_back: Annotated[Path, typer.Argument(help="The file for a tenth of them.")],
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Drop the sentences that this file or folder has.")
    ] = None,
) -> None:
    """Convert the written sentences, and list the marks that the lexicon rules out."""
    files = find_files([folder])
    for path in (output, held_back):
        refuse_overwriting(files, path)
    import_spacy()
    from ..training.annotated import write_corpus
    from ..training.selection import is_held_back
    from ..training.written import read_written

    excluded = [TextFile(path) for path in find_files(exclude)] if exclude else []
    sentences = list(read_written(map(TextFile, files), excluded, print))
    for path, is_held in ((output, False), (held_back, True)):
        part = (tokens for text, tokens in sentences if is_held_back(text) == is_held)
        print(f"Wrote {write_corpus(path, part)} sentences to {path}.")


def generate(
    gold: _Gold,
    output: _Output,
    count: Annotated[int, typer.Option(min=1, help="How many sentences.")] = 5000,
) -> None:
    """Put a corpus's short sentences in quotes and dialogue, with emoji and links."""
    refuse_overwriting([gold], output)
    import_spacy()
    from ..training.annotated import join_sentences, read_corpus, tokens_of, write_corpus
    from ..training.generate import generate_sentences

    sentences = generate_sentences(map(tokens_of, read_corpus(gold)), count)
    print(f"Wrote {write_corpus(output, join_sentences(sentences))} documents.")


def teach(
    gold: Annotated[
        list[Path], typer.Argument(exists=True, help="DocBins, or folders of them.")
    ],
    output: _Output,
    encoder: Annotated[
        str, typer.Option(help="A Hugging Face name or a folder.")
    ] = "FacebookAI/xlm-roberta-base",
    epochs: Annotated[int, typer.Option(min=1)] = 3,
    learn_rate: float = 6e-5,
    start: Annotated[
        Path | None, typer.Option(exists=True, help="An earlier teacher to go on from.")
    ] = None,
) -> None:
    """Fine-tune a transformer on gold data. Run it again to resume."""
    refuse_overwriting(gold, output)
    from ..training.annotated import read_corpus
    from ..training.teacher import train_teacher

    train_teacher(
        [doc for path in gold for doc in read_corpus(path)],
        output,
        encoder=encoder,
        epochs=epochs,
        learn_rate=learn_rate,
        start=start,
    )


def label(
    teacher: _Teacher,
    paths: Annotated[list[Path], typer.Argument(metavar="FILES...", help="Raw text.")],
    output: Annotated[
        list[Path],
        typer.Option("--output", "-o", help="A folder for DocBins; may be repeated."),
    ],
    input_format: InputFormatOption = None,
    match: Annotated[
        str, typer.Option(help="Label only the texts that this regular expression finds.")
    ] = "",
    tokens: Annotated[
        int | None,
        typer.Option(
            min=1, help="Label about this many, where the shipped tagger is least sure."
        ),
    ] = None,
    hold_back: Annotated[
        bool, typer.Option("--hold-back", help="Leave a tenth of the texts out, to measure on.")
    ] = False,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Label raw text with a teacher. Run it again to resume."""
    try:
        pattern = re.compile(match)
    except re.error as error:
        raise InputError(f"--match: {error}") from None
    from ..formats.inputs import InputText, read_texts
    from ..training.label import label_text
    from ..training.selection import is_held_back, most_doubtful

    files = [TextFile(path, encoding) for path in find_files(paths)]
    texts: Iterable[InputText] = (
        text
        for file in files
        for text in read_texts(file, input_format)
        if pattern.search(text.text) and not (hold_back and is_held_back(text.text))
    )
    label_text(teacher, most_doubtful(texts, tokens) if tokens else texts, output)


def complete(teacher: _Teacher, sentences: _Gold, output: _Output) -> None:
    """Label what some sentences leave blank, and list the tags that the teacher rejects."""
    refuse_overwriting([teacher, sentences], output)
    from ..training.annotated import read_corpus
    from ..training.label import complete_labels

    complete_labels(teacher, read_corpus(sentences), output, print)


def ship(pipeline: Annotated[Path, typer.Argument(exists=True, file_okay=False)]) -> None:
    """Make a trained pipeline's components the package's own weights."""
    import_spacy()
    from ..training.ship import ship_pipeline

    for path in ship_pipeline(pipeline):
        print(f"Wrote {path}.")


def lexicon(
    dictionaries: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="Morph-it! and Wiktionary.")
    ],
    paths: Annotated[list[Path], typer.Argument(metavar="FILES...", help="Raw text.")],
) -> None:
    """Rebuild the package's lexicon, which weights trained from then on will use."""
    from ..training.lexicon.build import build_lexicon
    from ..training.lexicon.dictionaries import read_dictionaries
    from ..training.lexicon.usage import Usage
    from ..training.ship import ship_lexicon

    usage = Usage(line for path in find_files(paths) for _, line in TextFile(path).lines())
    ship_lexicon(build_lexicon(read_dictionaries(dictionaries, usage), usage))


COMMANDS = (convert, written, generate, teach, complete, label, ship, lexicon)
