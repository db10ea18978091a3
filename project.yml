title: "objsent"
description: "Train, evaluate and package a pipeline. See docs/training.md."

vars:
  config: "fast"          # a file of configs/
  name: "objsent_custom"  # the package will be en_NAME
  labels: "labels"        # your own labels, to add: a file or a folder of them
  public: 1               # 0 trains on your labels and the project's written posts alone
  teacher: "objsent_en"   # labels the pools for a config that distils
  overrides: ""           # of the config, such as "training.max_steps=500 system.seed=1"
  build: "build"
  posts: "examples/posts.csv"  # raw posts, for `rules`
  parser: "en_core_web_sm"
  shipped: "components/objsent_en"

directories: ["labels"]

workflows:
  all: [fetch, corpus, teach, train, export, evaluate, package]
  release: [fetch, corpus, release-default, release-fast]

commands:
  - name: fetch
    help: "Download and verify the public corpora, in OBJSENT_ASSETS or else assets/"
    script:
      - "python -m scripts.fetch '${vars.build}/assets.json' --public ${vars.public}"
    deps: [corpus/assets.json]
    outputs: ["${vars.build}/assets.json"]
    no_skip: true

  - name: corpus
    help: "Join texts and labels into train, dev and test files"
    script:
      - "python -m scripts.corpus '${vars.build}/corpus' --labels '${vars.labels}' --public ${vars.public}"
    deps: ["${vars.build}/assets.json", corpus/labels, "${vars.labels}"]
    outputs: ["${vars.build}/corpus/checksums.json", "${vars.build}/corpus/dev", "${vars.build}/corpus/test"]

  - name: teach
    help: "Record the teacher's odds on the unlabelled posts, if the config learns from them"
    script:
      - "python -m scripts.teach 'configs/${vars.config}.cfg' '${vars.build}/corpus' '${vars.teacher}'"
    deps: ["configs/${vars.config}.cfg", "${vars.build}/corpus/checksums.json"]
    outputs: ["${vars.build}/corpus/train/taught.jsonl"]

  - name: train
    help: "Train the config, or resume its interrupted run"
    script:
      - "python -m scripts.train 'configs/${vars.config}.cfg' '${vars.build}/corpus' '${vars.build}/${vars.config}/training' ${vars.overrides}"
    deps: ["configs/${vars.config}.cfg", "${vars.build}/corpus/checksums.json", "${vars.build}/corpus/train/taught.jsonl"]
    outputs: ["${vars.build}/${vars.config}/training/model-last"]

  - name: export
    help: "Export to ONNX Runtime and calibrate on the dev sets"
    script:
      - "python -m scripts.export '${vars.build}/${vars.config}/training/model-last' '${vars.build}/corpus/dev' '${vars.build}/${vars.config}/pipeline' --name ${vars.name}"
    deps: ["${vars.build}/${vars.config}/training/model-last", "${vars.build}/corpus/dev"]
    outputs: ["${vars.build}/${vars.config}/pipeline"]

  - name: evaluate
    help: "Score the pipeline on every test set"
    script:
      - "python -m scripts.evaluate '${vars.build}/${vars.config}/pipeline' '${vars.build}/corpus/test' --out '${vars.build}/${vars.config}/metrics.json'"
    deps: ["${vars.build}/${vars.config}/pipeline", "${vars.build}/corpus/test"]
    outputs: ["${vars.build}/${vars.config}/metrics.json"]

  - name: package
    help: "Build an installable wheel"
    script:
      - "python -m scripts.package '${vars.build}/${vars.config}/pipeline' '${vars.build}/${vars.config}/dist'"
    deps: ["${vars.build}/${vars.config}/pipeline"]
    outputs: ["${vars.build}/${vars.config}/dist"]

  - name: rules
    help: "Label raw posts (vars.posts) with the paper's rules"
    script:
      - "python -m scripts.rules '${vars.posts}' '${vars.build}/rules' --parser '${vars.parser}'"
    deps: ["${vars.posts}"]
    outputs: ["${vars.build}/rules/labels.jsonl"]

  - name: lexicon
    help: "Mine the English word list and lexicon again. Overwrites the shipped ones"
    script:
      - "python -m scripts.lexicon '${vars.build}/corpus/train' components/objsent/lang/en"
    deps: ["${vars.build}/corpus/checksums.json"]
    outputs: [components/objsent/lang/en/lexicon.csv, components/objsent/lang/en/words.txt]

  - name: release-default
    help: "Rebuild the shipped default pipeline"
    script:
      - "python -m scripts.train configs/default.cfg '${vars.build}/corpus' '${vars.build}/release/default' ${vars.overrides}"
      - "python -m scripts.export '${vars.build}/release/default/model-last' '${vars.build}/corpus/dev' '${vars.shipped}/default' --name objsent"
    deps: [configs/default.cfg, "${vars.build}/corpus/checksums.json", "${vars.build}/corpus/dev"]
    outputs: ["${vars.shipped}/default"]

  - name: release-fast
    help: "Rebuild the shipped fast pipeline, taught by the shipped default one"
    script:
      - "python -m scripts.teach configs/fast.cfg '${vars.build}/corpus' '${vars.shipped}/default'"
      - "python -m scripts.train configs/fast.cfg '${vars.build}/corpus' '${vars.build}/release/fast' ${vars.overrides}"
      - "python -m scripts.export '${vars.build}/release/fast/model-last' '${vars.build}/corpus/dev' '${vars.shipped}/fast' --name objsent_fast"
    deps: [configs/fast.cfg, "${vars.shipped}/default", "${vars.build}/corpus/checksums.json"]
    outputs: ["${vars.shipped}/fast"]
