"""The commands that `project.yml` runs. Each imports what it needs when it is called."""

import re
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..files.reading import TextFile, find_files
from ..files.writing import refuse_overwriting, write_bytes
from .options import EncodingOption, InputFormatOption, import_spacy

_Output = Annotated[Path, typer.Argument(help="The file to write.")]
_Gold = Annotated[Path, typer.Argument(exists=True, help="A DocBin, or a folder of them.")]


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


def generate(
    gold: _Gold,
    output: _Output,
    count: Annotated[int, typer.Option(min=1, help="How many sentences.")] = 30000,
) -> None:
    """Generate imperatives, first and second persons, clitics and dialogue."""
    refuse_overwriting([gold], output)
    import_spacy()
    from ..training.annotated import join_sentences, read_corpus, tokens_of, write_corpus
    from ..training.generate import generate_sentences

    sentences = generate_sentences(map(tokens_of, read_corpus(gold)), count)
    print(f"Wrote {write_corpus(output, join_sentences(sentences))} documents.")


def teach(
    gold: _Gold,
    output: _Output,
    encoder: Annotated[
        str, typer.Option(help="A Hugging Face name or a folder.")
    ] = "FacebookAI/xlm-roberta-base",
    epochs: Annotated[int, typer.Option(min=1)] = 3,
    learn_rate: float = 6e-5,
) -> None:
    """Fine-tune a transformer on gold data. Run it again to resume."""
    refuse_overwriting([gold], output)
    from ..training.annotated import read_corpus
    from ..training.teacher import train_teacher

    train_teacher(
        read_corpus(gold), output, encoder=encoder, epochs=epochs, learn_rate=learn_rate
    )


def label(
    teacher: Annotated[Path, typer.Argument(exists=True, help="The file that `teach` wrote.")],
    paths: Annotated[list[Path], typer.Argument(metavar="FILES...", help="Raw text.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for DocBins.")],
    input_format: InputFormatOption = None,
    match: Annotated[
        str, typer.Option(help="Label only the units that this regular expression finds.")
    ] = "",
    encoding: EncodingOption = "utf-8",
) -> None:
    """Label raw text with a teacher. Run it again to resume."""
    try:
        pattern = re.compile(match)
    except re.error as error:
        raise InputError(f"--match: {error}") from None
    from ..formats.inputs import read_texts
    from ..training.label import label_text

    files = [TextFile(path, encoding) for path in find_files(paths)]
    input_texts = (
        input_text for file in files for input_text in read_texts(file, input_format)
    )
    label_text(
        teacher,
        (input_text for input_text in input_texts if pattern.search(input_text.text)),
        output,
    )


def ship(pipeline: Annotated[Path, typer.Argument(exists=True, file_okay=False)]) -> None:
    """Make a trained pipeline's components the package's own weights."""
    import_spacy()
    from ..training.ship import ship_pipeline

    for path in ship_pipeline(pipeline):
        print(f"Wrote {path}.")


def lexicon() -> None:
    """Rebuild the package's lexicon from Morph-it!. The weights must then be retrained."""
    from ..pretrained import LEXICON
    from ..training.morphit import build_lexicon

    write_bytes(LEXICON, build_lexicon())


COMMANDS = (convert, generate, teach, label, ship, lexicon)
