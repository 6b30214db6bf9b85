title: Italian tagger
description: Train, evaluate and package `ctx_tagger` and `ctx_ner`. See docs/training.md.

vars:
  # Folders with the treebanks and with KIND. `spacy project assets` fills `assets`.
  treebanks: assets
  kind: assets
  dictionaries: assets/lexicon
  config: configs/default.cfg
  version: 0.1.0
  written: written
  generated: 5000
  # Steps should be a multiple of the eval_frequency: only evaluated models are kept.
  steps: 1200
  # Distillation: the teacher, the raw text that it labels, and the student's steps.
  encoder: FacebookAI/xlm-roberta-base
  teacher_epochs: 3
  text: assets/text
  text_format: text
  student_steps: 22000
  student_settings: --training.dropout 0.1
  gpu: -1

directories: [assets, corpus, training, metrics, packages]

assets:
  - dest: assets/it_isdt-ud-train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ISDT/r2.17/it_isdt-ud-train.conllu
  - dest: assets/it_isdt-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ISDT/r2.17/it_isdt-ud-dev.conllu
    checksum: ce71225f2583bd6f6397bbe1b2b26384
  - dest: assets/it_isdt-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ISDT/r2.17/it_isdt-ud-test.conllu
    checksum: 736cc0fea23c38f06d291fb6a51294da
  - dest: assets/it_postwita-ud-train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-PoSTWITA/r2.17/it_postwita-ud-train.conllu
  - dest: assets/it_postwita-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-PoSTWITA/r2.17/it_postwita-ud-dev.conllu
  - dest: assets/it_markit-ud-train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-MarkIT/r2.17/it_markit-ud-train.conllu
  - dest: assets/it_markit-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-MarkIT/r2.17/it_markit-ud-dev.conllu
  - dest: assets/it_twittiro-ud-train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-TWITTIRO/r2.17/it_twittiro-ud-train.conllu
  - dest: assets/it_parlamint-ud-train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ParlaMint/r2.17/it_parlamint-ud-train.conllu
  - dest: assets/WN_train.tsv
    url: https://raw.githubusercontent.com/dhfbk/KIND/main/evalita-2023/WN_train.tsv
    checksum: feac03bd0f24355e8a1d373c7d436e0d
    extra: true
  - dest: assets/FIC_train.tsv
    url: https://raw.githubusercontent.com/dhfbk/KIND/main/evalita-2023/FIC_train.tsv
    checksum: 865e1cde61c5bc4eaac2ccebac27db4f
    extra: true
  - dest: assets/ADG_train.tsv
    url: https://raw.githubusercontent.com/dhfbk/KIND/main/evalita-2023/ADG_train.tsv
    checksum: 8d896a3d772ce1c69f630d60021ebda2
    extra: true
  - dest: assets/WN_dev.tsv
    url: https://raw.githubusercontent.com/dhfbk/KIND/main/evalita-2023/WN_dev.tsv
    checksum: e7532a36490298cebfc3079a031bf888
    extra: true
  - dest: assets/WN_test.tsv
    url: https://raw.githubusercontent.com/dhfbk/KIND/main/evalita-2023/WN_test.tsv
    checksum: 153086812632062c7e87ec58fa04ce64
    extra: true
  - dest: assets/lexicon/morphit-freeling.tsv.gz
    description: Morph-it! without verbs; see docs/training.md
    checksum: a0d054b00c4cefee5b11312e8327d426
    extra: true
  - dest: assets/lexicon/morphit-verbs.tsv.gz
    description: Morph-it!'s verbs; see docs/training.md
    checksum: c8dcc7f0f09abe5557bfbb10670b0f94
    extra: true
  - dest: assets/lexicon/wiktionary-verbs.tsv.gz
    description: Wiktionary's verbs; see docs/training.md
    checksum: c0a460515144af059f66b71b19d66403
    extra: true

workflows:
  all: [convert, written, generate, train, evaluate, package]
  distill: [convert, written, generate, teach, complete, label, train-student, evaluate-student]
  refresh: [lexicon, convert, convert-ner, written, generate, teach-shipped, complete, label-shipped, train-student, ship]
  ner: [convert-ner, train-ner, evaluate-ner]
  refresh-ner: [lexicon, convert, convert-ner, written, teach-shipped, label-shipped, train-ner, ship-ner]
  architectures: [compare-architectures]

# On Windows a command keeps the quotes round its paths, so `unquote.py` takes them off.
commands:
  - name: lexicon
    help: Build the lexicon from the dictionaries, word frequencies and openly licensed text
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger lexicon "${vars.dictionaries}" "${vars.text}/open" "${vars.text}/novels.txt.gz"'
    deps:
      - ${vars.dictionaries}/morphit-freeling.tsv.gz
      - ${vars.dictionaries}/morphit-verbs.tsv.gz
      - ${vars.dictionaries}/wiktionary-verbs.tsv.gz
      - ${vars.text}/open
      - ${vars.text}/novels.txt.gz
    outputs: [spacy_it_ctxtagger/pretrained/lexicon.bin]

  - name: convert
    help: Convert the treebanks to DocBins, harmonised with ISDT
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_isdt-ud-train.conllu" corpus/train/base/gold/isdt.spacy --harmonise'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_isdt-ud-dev.conllu" corpus/dev/isdt.spacy --harmonise'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_postwita-ud-train.conllu" corpus/train/base/gold/postwita.spacy --harmonise --posts --verb-features'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_postwita-ud-dev.conllu" corpus/dev/postwita.spacy --harmonise --posts --verb-features'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_markit-ud-train.conllu" corpus/train/base/gold/markit.spacy --harmonise --tags-only'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_markit-ud-dev.conllu" corpus/dev/markit.spacy --harmonise --tags-only'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_twittiro-ud-train.conllu" corpus/train/base/gold/twittiro.spacy --harmonise --posts --verb-features'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.treebanks}/it_parlamint-ud-train.conllu" corpus/train/base/gold/parlamint.spacy --harmonise --verb-features'
    deps:
      - ${vars.treebanks}/it_isdt-ud-train.conllu
      - ${vars.treebanks}/it_isdt-ud-dev.conllu
      - ${vars.treebanks}/it_postwita-ud-train.conllu
      - ${vars.treebanks}/it_postwita-ud-dev.conllu
      - ${vars.treebanks}/it_markit-ud-train.conllu
      - ${vars.treebanks}/it_markit-ud-dev.conllu
      - ${vars.treebanks}/it_twittiro-ud-train.conllu
      - ${vars.treebanks}/it_parlamint-ud-train.conllu
    outputs: [corpus/train/base/gold, corpus/dev]

  - name: written
    help: Convert the written sentences, and hold a tenth back
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger written "${vars.written}" corpus/train/base/written.spacy corpus/written-dev.spacy --exclude "${vars.treebanks}/it_isdt-ud-dev.conllu" --exclude "${vars.treebanks}/it_isdt-ud-test.conllu"'
    deps: ["${vars.written}"]
    outputs: [corpus/train/base/written.spacy, corpus/written-dev.spacy]

  - name: generate
    help: Set short sentences in quotes and dialogue
    script:
      - python -m spacy_it_ctxtagger generate corpus/train/base/gold/isdt.spacy corpus/train/base/generated.spacy --count ${vars.generated}
    deps: [corpus/train/base/gold/isdt.spacy]
    outputs: [corpus/train/base/generated.spacy]

  - name: train
    help: Train the tagger on the gold, written and generated sentences
    script:
      - 'python scripts/unquote.py -m spacy train "${vars.config}" --output training/tagger --paths.train corpus/train/base --paths.dev corpus/dev --paths.log training/tagger/log.jsonl --training.optimizer.learn_rate.total_steps ${vars.steps} --components.ctx_tagger.model.tok2vec.width 96 --components.ctx_tagger.model.tok2vec.hidden_width 128 --gpu-id ${vars.gpu}'
    deps: ["${vars.config}", corpus/train/base, corpus/dev]
    outputs: [training/tagger/model-best, training/tagger/log.jsonl]

  - name: evaluate
    help: Score the tagger on ISDT test, and write the report
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger evaluate "${vars.treebanks}/it_isdt-ud-test.conllu" --model training/tagger/model-best --examples 3 --report metrics/tagger.html --log training/tagger/log.jsonl'
    deps: [training/tagger/model-best, "${vars.treebanks}/it_isdt-ud-test.conllu"]
    outputs: [metrics/tagger.html]

  - name: package
    help: Build an installable pipeline
    script:
      - python -m spacy package training/tagger/model-best packages --meta-path configs/package-meta.json --name ctxtagger --version ${vars.version} --build wheel --force
    deps: [training/tagger/model-best, configs/package-meta.json]
    outputs: ["packages/it_ctxtagger-${vars.version}/dist"]

  - name: teach
    help: Fine-tune the teacher on the gold data; resumes if interrupted
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger teach corpus/train/base/gold corpus/train/base/written.spacy training/teacher.pt --encoder "${vars.encoder}" --epochs ${vars.teacher_epochs}'
    deps: [corpus/train/base/gold, corpus/train/base/written.spacy]
    outputs: [training/teacher.pt]

  - name: teach-shipped
    help: Fine-tune the teacher on the treebanks, then on the written sentences and entities too
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger teach corpus/train/base/gold training/first-teacher.pt --encoder "${vars.encoder}" --epochs 1'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger teach corpus/train/base/gold corpus/train/base/written.spacy corpus/ner/train/wn.spacy training/teacher.pt --encoder "${vars.encoder}" --start training/first-teacher.pt --epochs 1 --learn-rate 8e-5'
    deps: [corpus/train/base/gold, corpus/train/base/written.spacy, corpus/ner/train/wn.spacy]
    outputs: [training/teacher.pt]

  - name: complete
    help: Label the rest of the written sentences' words with the teacher
    script:
      - python -m spacy_it_ctxtagger complete training/teacher.pt corpus/train/base/written.spacy corpus/train/completed.spacy
    deps: [training/teacher.pt, corpus/train/base/written.spacy]
    outputs: [corpus/train/completed.spacy]

  - name: label
    help: Label your raw text with the teacher; resumes if interrupted
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}" --input-format ${vars.text_format} --output corpus/train/labelled'
    deps: [training/teacher.pt, "${vars.text}"]
    outputs: [corpus/train/labelled]

  - name: label-shipped
    help: Label the shipped weights' text, where the tagger is least sure; resumes if interrupted
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/modern-tokenized.txt.gz" --input-format tokens --tokens 1200000 -o corpus/train/labelled -o corpus/ner/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/open/wikipedia-apertium.txt.gz" "${vars.text}/open/wikipedia-geneval.txt.gz" "${vars.text}/open/simpitiki.txt.gz" --input-format lines --tokens 270000 -o corpus/train/labelled -o corpus/ner/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/open/cocoa-mt.txt.gz" "${vars.text}/open/tldr.txt.gz" "${vars.text}/open/manual-gnome.txt.gz" "${vars.text}/open/xsid.txt.gz" "${vars.text}/open/dungeon-world.txt.gz" "${vars.text}/open/game-cataclysm.txt.gz" "${vars.text}/restricted/faq-water.txt.gz" "${vars.text}/restricted/storybooks.txt.gz" "${vars.text}/restricted/recipes.txt.gz" --input-format lines -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/open/tatoeba.txt.gz" --input-format sentences --tokens 300000 -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/restricted/medical-leaflets.txt.gz" --input-format lines --tokens 300000 --hold-back -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/restricted/game-wesnoth.txt.gz" "${vars.text}/restricted/game-freedroid.txt.gz" --input-format lines --tokens 220000 -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/open/manual-debian-handbook.txt.gz" "${vars.text}/open/docs-italia.txt.gz" "${vars.text}/restricted/manual-gimp.txt.gz" "${vars.text}/restricted/manual-libreoffice.txt.gz" --input-format lines --tokens 330000 -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/open/law-codes.txt.gz" --input-format lines --tokens 200000 -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/open/massive.txt.gz" --input-format lines --tokens 60000 -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/restricted/speech-kiparla.txt.gz" --input-format lines --tokens 200000 -o corpus/train/labelled'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/novels.txt.gz" --input-format text --tokens 500000 -o corpus/train/labelled'
    deps: [training/teacher.pt, "${vars.text}"]
    outputs: [corpus/train/labelled, corpus/ner/train/labelled]

  - name: train-student
    help: Train the tagger on the gold, written, generated and teacher-labelled sentences; resumes if interrupted
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger train "${vars.config}" --output training/student --paths.train corpus/train --paths.dev corpus/dev --paths.log training/student/log.jsonl --training.optimizer.learn_rate.total_steps ${vars.student_steps} --training.eval_frequency 1000 ${vars.student_settings}'
    deps: ["${vars.config}", corpus/train, corpus/dev]
    outputs: [training/student/model-last, training/student/log.jsonl]

  - name: evaluate-student
    help: Score the student on ISDT dev, and write the report
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger evaluate "${vars.treebanks}/it_isdt-ud-dev.conllu" --model training/student/model-last --examples 3 --report metrics/student.html --log training/student/log.jsonl'
    deps: [training/student/model-last, "${vars.treebanks}/it_isdt-ud-dev.conllu"]
    outputs: [metrics/student.html]

  - name: ship
    help: Make the student the package's shipped tagger
    script:
      - python -m spacy_it_ctxtagger ship training/student/model-last
    deps: [training/student/model-last]
    outputs: [spacy_it_ctxtagger/pretrained/ctx_tagger.bin]

  - name: convert-ner
    help: Convert KIND to DocBins
    script:
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.kind}/WN_train.tsv" corpus/ner/train/wn.spacy --bio'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.kind}/FIC_train.tsv" corpus/ner/train/fic.spacy --bio'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.kind}/ADG_train.tsv" corpus/ner/train/adg.spacy --bio'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.kind}/WN_dev.tsv" corpus/ner/dev.spacy --bio --single'
      - 'python scripts/unquote.py -m spacy_it_ctxtagger convert "${vars.kind}/WN_test.tsv" corpus/ner/test.spacy --bio --single'
    deps:
      - ${vars.kind}/WN_train.tsv
      - ${vars.kind}/FIC_train.tsv
      - ${vars.kind}/ADG_train.tsv
      - ${vars.kind}/WN_dev.tsv
      - ${vars.kind}/WN_test.tsv
    outputs: [corpus/ner/train/wn.spacy, corpus/ner/dev.spacy, corpus/ner/test.spacy]

  - name: train-ner
    help: Train the entity recogniser
    script:
      - python -m spacy_it_ctxtagger train configs/ner.cfg --output training/ner --paths.train corpus/ner/train --paths.dev corpus/ner/dev.spacy --paths.log training/ner/log.jsonl
    deps: [configs/ner.cfg, corpus/ner]
    outputs: [training/ner/model-best]

  - name: evaluate-ner
    help: Score whole entities on Wikinews test
    script:
      - python -m spacy evaluate training/ner/model-best corpus/ner/test.spacy --gold-preproc --output metrics/ner.json
    deps: [training/ner/model-best, corpus/ner/test.spacy]
    outputs: [metrics/ner.json]

  - name: ship-ner
    help: Make the trained recogniser the package's shipped one
    script:
      - python -m spacy_it_ctxtagger ship training/ner/model-best
    deps: [training/ner/model-best]
    outputs: [spacy_it_ctxtagger/pretrained/ctx_ner.bin]

  - name: compare-architectures
    help: Train every reference architecture on ISDT, and write one table
    script:
      - 'python scripts/unquote.py benchmarks/architectures.py "${vars.treebanks}" "${vars.kind}" "${vars.text}"'
    deps: [configs, "${vars.treebanks}/it_isdt-ud-train.conllu", "${vars.kind}/WN_train.tsv", "${vars.text}"]
    outputs: [metrics/architectures.md, metrics/architectures.svg]

  - name: tutorial
    help: Reproduce the four window models under the tutorial's protocol
    script:
      - 'python scripts/unquote.py benchmarks/tutorial.py "${vars.treebanks}/it_isdt-ud-train.conllu"'
    deps: ["${vars.treebanks}/it_isdt-ud-train.conllu"]
    no_skip: true
