title: "objsent"
description: "Train, evaluate and package a pipeline. See docs/training.md."

vars:
  lang: "en"
  config: "fast"          # a file of configs/
  name: "objsent_custom"  # the package will be LANG_NAME
  labels: "labels"        # your own labels, to add: a file or a folder of them
  public: 1               # 0 trains on your labels and the project's written posts alone
  teacher: "shipped"      # labels the pools for a config that distils
  overrides: ""           # of the config, such as "training.max_steps=500 system.seed=1"
  build: "build"
  posts: "examples/posts.csv"  # raw posts, for `rules`
  parser: "en_core_web_sm"

directories: ["labels"]

workflows:
  all: [fetch, corpus, teach, train, export, evaluate, package]
  release: [fetch, corpus, rebuild-shipped]
  compare: [fetch, corpus, compare-methods]

commands:
  - name: fetch
    help: "Download and verify the public corpora, in OBJSENT_ASSETS or else assets/"
    script:
      - "python -m scripts.fetch '${vars.build}/assets.json' --public ${vars.public} --lang ${vars.lang}"
    deps: [corpus/assets.json]
    outputs: ["${vars.build}/assets.json"]
    no_skip: true

  - name: corpus
    help: "Join texts and labels into train, dev and test files"
    script:
      - "python -m scripts.corpus '${vars.build}/corpus' --labels '${vars.labels}' --public ${vars.public} --lang ${vars.lang}"
    deps: ["${vars.build}/assets.json", corpus/labels, "${vars.labels}"]
    outputs: ["${vars.build}/corpus/checksums.json", "${vars.build}/corpus/dev", "${vars.build}/corpus/test"]

  - name: teach
    help: "Record the teacher's odds on the unlabelled posts, if the config learns from them"
    script:
      - "python -m scripts.teach 'configs/${vars.config}.cfg' '${vars.build}/corpus' '${vars.teacher}' --lang ${vars.lang}"
    deps: ["configs/${vars.config}.cfg", "${vars.build}/corpus/checksums.json"]
    outputs: ["${vars.build}/corpus/train/taught.jsonl"]

  - name: train
    help: "Train the config, or resume its interrupted run"
    script:
      - "python -m scripts.train 'configs/${vars.config}.cfg' '${vars.build}/corpus' '${vars.build}/${vars.config}/training' ${vars.overrides} --lang ${vars.lang}"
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
    help: "Make the language's word list and lexicon again. Overwrites the shipped ones"
    script:
      - "python -m scripts.lexicon '${vars.build}/corpus/train' 'components/objsent/lang/${vars.lang}' --lang ${vars.lang}"
    deps: ["${vars.build}/corpus/checksums.json"]
    outputs: ["components/objsent/lang/${vars.lang}"]

  - name: compare-methods
    help: "Compare the post classifiers, the lexicon and the neural pipelines"
    script:
      - "python -m scripts.classifiers.compare '${vars.build}/corpus' --lang ${vars.lang}"
    deps: ["${vars.build}/corpus/checksums.json"]
    no_skip: true

  - name: rebuild-shipped
    help: "Rebuild the language's shipped pipelines in place"
    script:
      - "python -m scripts.release '${vars.build}/corpus' '${vars.build}/release/${vars.lang}' --lang ${vars.lang}"
    deps: ["${vars.build}/corpus/checksums.json"]
    no_skip: true

  - name: benchmark
    help: "Time both languages' pipelines beside other tools"
    script:
      - "python -m scripts.fetch '${vars.build}/benchmark/assets.json' --lang en"
      - "python -m scripts.fetch '${vars.build}/benchmark/assets.json' --lang es"
      - "python -m scripts.corpus '${vars.build}/benchmark/en' --lang en"
      - "python -m scripts.corpus '${vars.build}/benchmark/es' --lang es"
      - "python -m scripts.benchmark 'en=${vars.build}/benchmark/en' 'es=${vars.build}/benchmark/es' --scale 10"
