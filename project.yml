title: Italian tagger
description: Train, evaluate and package `ctx_tagger` and `ctx_ner`. See docs/training.md.

vars:
  # Folders with the treebanks and with KIND. `spacy project assets` fills `assets`.
  treebanks: assets
  kind: assets
  config: configs/default.cfg
  version: 0.1.0
  generated: 30000
  # Steps should be a multiple of the eval_frequency: only evaluated models are kept.
  steps: 1200
  # Distillation: the teacher, the raw text that it labels, and the student's steps.
  encoder: FacebookAI/xlm-roberta-base
  teacher_epochs: 3
  text: assets/text
  text_format: text
  student_steps: 13500
  # With this much text, the factory's narrower and faster layers lose nothing.
  student_settings: >-
    --components.ctx_tagger.model.tok2vec.width 64
    --components.ctx_tagger.model.tok2vec.hidden_width 64 --training.dropout 0.1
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

workflows:
  all: [convert, generate, train, evaluate, package]
  distill: [convert, generate, teach, label, train-student, evaluate-student]
  refresh: [convert, generate, teach, label-shipped, train-student, ship]
  ner: [convert-ner, train-ner, evaluate-ner]
  refresh-ner: [convert-ner, label-ner, train-ner, ship-ner]
  architectures: [compare-architectures]

commands:
  - name: convert
    help: Convert the treebanks to DocBins, harmonised with ISDT
    script:
      - 'python -m spacy_it_ctxtagger convert "${vars.treebanks}/it_isdt-ud-train.conllu" corpus/train/base/gold/isdt.spacy --harmonise'
      - 'python -m spacy_it_ctxtagger convert "${vars.treebanks}/it_isdt-ud-dev.conllu" corpus/dev/isdt.spacy --harmonise'
      - 'python -m spacy_it_ctxtagger convert "${vars.treebanks}/it_postwita-ud-train.conllu" corpus/train/base/gold/postwita.spacy --harmonise --posts --verb-features'
      - 'python -m spacy_it_ctxtagger convert "${vars.treebanks}/it_postwita-ud-dev.conllu" corpus/dev/postwita.spacy --harmonise --posts --verb-features'
      - 'python -m spacy_it_ctxtagger convert "${vars.treebanks}/it_markit-ud-train.conllu" corpus/train/base/gold/markit.spacy --harmonise --tags-only'
      - 'python -m spacy_it_ctxtagger convert "${vars.treebanks}/it_markit-ud-dev.conllu" corpus/dev/markit.spacy --harmonise --tags-only'
    deps:
      - ${vars.treebanks}/it_isdt-ud-train.conllu
      - ${vars.treebanks}/it_isdt-ud-dev.conllu
      - ${vars.treebanks}/it_postwita-ud-train.conllu
      - ${vars.treebanks}/it_postwita-ud-dev.conllu
      - ${vars.treebanks}/it_markit-ud-train.conllu
      - ${vars.treebanks}/it_markit-ud-dev.conllu
    outputs: [corpus/train/base/gold, corpus/dev]

  - name: generate
    help: Generate the kinds of sentence that the treebanks lack
    script:
      - python -m spacy_it_ctxtagger generate corpus/train/base/gold/isdt.spacy corpus/train/base/generated.spacy --count ${vars.generated}
    deps: [corpus/train/base/gold/isdt.spacy]
    outputs: [corpus/train/base/generated.spacy]

  - name: train
    help: Train the tagger on the gold and generated sentences
    script:
      - 'python -m spacy train "${vars.config}" --output training/tagger --paths.train corpus/train/base --paths.dev corpus/dev --paths.log training/tagger/log.jsonl --training.optimizer.learn_rate.total_steps ${vars.steps} --gpu-id ${vars.gpu}'
    deps: ["${vars.config}", corpus/train/base, corpus/dev]
    outputs: [training/tagger/model-best, training/tagger/log.jsonl]

  - name: evaluate
    help: Score the tagger on ISDT test, and write the report
    script:
      - 'python -m spacy_it_ctxtagger evaluate "${vars.treebanks}/it_isdt-ud-test.conllu" --model training/tagger/model-best --examples 3 --report metrics/tagger.html --log training/tagger/log.jsonl'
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
      - 'python -m spacy_it_ctxtagger teach corpus/train/base/gold training/teacher.pt --encoder "${vars.encoder}" --epochs ${vars.teacher_epochs}'
    deps: [corpus/train/base/gold]
    outputs: [training/teacher.pt]

  - name: label
    help: Label your raw text with the teacher; resumes if interrupted
    script:
      - 'python -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}" --input-format ${vars.text_format} --output corpus/train/labelled'
    deps: [training/teacher.pt, "${vars.text}"]
    outputs: [corpus/train/labelled]

  - name: label-shipped
    help: Label the shipped weights' text; of the novels, the dialogue and some of the rest
    script:
      - 'python -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/modern-tokenized.txt.gz" --input-format tokens --output corpus/train/labelled'
      - 'python -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/novels.txt.gz" --match "^[-—–«]" --output corpus/train/labelled'
      - 'python -m spacy_it_ctxtagger label training/teacher.pt "${vars.text}/novels.txt.gz" --match "^[A-I]" --output corpus/train/labelled'
    deps: [training/teacher.pt, "${vars.text}/modern-tokenized.txt.gz", "${vars.text}/novels.txt.gz"]
    outputs: [corpus/train/labelled]

  - name: train-student
    help: Train the tagger on the gold, generated and teacher-labelled sentences
    script:
      - 'python -m spacy train "${vars.config}" --output training/student --paths.train corpus/train --paths.dev corpus/dev --paths.log training/student/log.jsonl --training.optimizer.learn_rate.total_steps ${vars.student_steps} --training.eval_frequency 500 ${vars.student_settings} --gpu-id ${vars.gpu}'
    deps: ["${vars.config}", corpus/train, corpus/dev]
    outputs: [training/student/model-last, training/student/log.jsonl]

  - name: evaluate-student
    help: Score the student on ISDT dev, and write the report
    script:
      - 'python -m spacy_it_ctxtagger evaluate "${vars.treebanks}/it_isdt-ud-dev.conllu" --model training/student/model-last --examples 3 --report metrics/student.html --log training/student/log.jsonl'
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
      - 'python -m spacy_it_ctxtagger convert "${vars.kind}/WN_train.tsv" corpus/ner/train/wn.spacy --bio'
      - 'python -m spacy_it_ctxtagger convert "${vars.kind}/FIC_train.tsv" corpus/ner/train/fic.spacy --bio'
      - 'python -m spacy_it_ctxtagger convert "${vars.kind}/ADG_train.tsv" corpus/ner/train/adg.spacy --bio'
      - 'python -m spacy_it_ctxtagger convert "${vars.kind}/WN_dev.tsv" corpus/ner/dev.spacy --bio --single'
      - 'python -m spacy_it_ctxtagger convert "${vars.kind}/WN_test.tsv" corpus/ner/test.spacy --bio --single'
    deps:
      - ${vars.kind}/WN_train.tsv
      - ${vars.kind}/FIC_train.tsv
      - ${vars.kind}/ADG_train.tsv
      - ${vars.kind}/WN_dev.tsv
      - ${vars.kind}/WN_test.tsv
    outputs: [corpus/ner/train/wn.spacy, corpus/ner/dev.spacy, corpus/ner/test.spacy]

  - name: label-ner
    help: Fine-tune a teacher on Wikinews, and label the sentences that may have names
    script:
      - 'python -m spacy_it_ctxtagger teach corpus/ner/train/wn.spacy training/ner-teacher.pt --encoder "${vars.encoder}" --epochs 1'
      - 'python -m spacy_it_ctxtagger label training/ner-teacher.pt "${vars.text}/modern-tokenized.txt.gz" --input-format tokens --match "[a-z,] [A-Z]" --output corpus/ner/train/labelled'
    deps: [corpus/ner/train/wn.spacy, "${vars.text}/modern-tokenized.txt.gz"]
    outputs: [corpus/ner/train/labelled]

  - name: train-ner
    help: Train the entity recogniser
    script:
      - python -m spacy train configs/ner.cfg --output training/ner --paths.train corpus/ner/train --paths.dev corpus/ner/dev.spacy --paths.log training/ner/log.jsonl --gpu-id ${vars.gpu}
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
      - 'python benchmarks/architectures.py "${vars.treebanks}" "${vars.kind}" "${vars.text}"'
    deps: [configs, "${vars.treebanks}/it_isdt-ud-train.conllu", "${vars.kind}/WN_train.tsv", "${vars.text}"]
    outputs: [metrics/architectures.md, metrics/architectures.svg]

  - name: tutorial
    help: Reproduce the four window models under the tutorial's protocol
    script:
      - 'python benchmarks/tutorial.py "${vars.treebanks}/it_isdt-ud-train.conllu"'
    deps: ["${vars.treebanks}/it_isdt-ud-train.conllu"]
    no_skip: true
