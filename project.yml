title: "The sense tagger of spacy-lexsem"
description: >-
  From public downloads to the shipped model and a spaCy package. Run `spacy project assets`,
  then `spacy project run all`. With the downloads in a local folder, laid out as under
  assets/, skip the first and run `spacy project run all . --vars.assets FOLDER`.

vars:
  assets: "assets"
  config: "configs/senses.cfg"
  gpu: -1
  version: "0.1.0"

directories: ["assets", "corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/nltk_data/corpora/wordnet.zip"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
    description: "WordNet 3.0, which `lexsem download` checks"
  - dest: "assets/nltk_data/corpora/semcor.zip"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/semcor.zip"
    description: "SemCor 3.0"
  - dest: "assets/senses/wngt/verb.xml.gz"
    url: "https://raw.githubusercontent.com/cltl/pwgc/91baa54a52e75050efd2e2cc10ffb288531e07fb/pwgc/merged/verb.xml.gz"
    checksum: "f9b018897f22f6eca3d0661604972a38"
    description: "Princeton WordNet Gloss Corpus"
  - dest: "assets/senses/wngt/adv.xml.gz"
    url: "https://raw.githubusercontent.com/cltl/pwgc/91baa54a52e75050efd2e2cc10ffb288531e07fb/pwgc/merged/adv.xml.gz"
    checksum: "c7684903a3398c24602c6b73a6cb7be3"
    description: "Princeton WordNet Gloss Corpus"
  - dest: "assets/senses/raganato2017/ALL/ALL.data.xml"
    url: "https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL/ALL.data.xml"
    checksum: "24d096af2ec39e1b72d51dccb03c4b05"
    description: "Unified all-words evaluation framework"
  - dest: "assets/senses/raganato2017/ALL/ALL.gold.key.txt"
    url: "https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL/ALL.gold.key.txt"
    checksum: "4d68d8d12b44ab197acb6f30256d421f"
    description: "Unified all-words evaluation framework"
  - dest: "assets/senses/raganato2017/semeval2007/semeval2007.data.xml"
    url: "https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/semeval2007/semeval2007.data.xml"
    checksum: "a6af8d9dba6f5a82b173acfe664948b4"
    description: "Unified all-words evaluation framework"
  - dest: "assets/senses/raganato2017/semeval2007/semeval2007.gold.key.txt"
    url: "https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/semeval2007/semeval2007.gold.key.txt"
    checksum: "1d3e8a10d94f683e2685e7d7358da7e4"
    description: "Unified all-words evaluation framework"

workflows:
  all: ["wordnet", "convert", "train", "export", "evaluate", "package"]

commands:
  - name: "wordnet"
    help: "Put WordNet where NLTK finds it"
    script:
      - "python -m spacy_lexsem download wordnet --from '${vars.assets}/nltk_data'"

  - name: "convert"
    help: "Make DocBins, with no test sentence in the training data"
    script:
      - "python -m spacy_lexsem convert '${vars.assets}/senses/raganato2017/ALL' -fo corpus/test/ALL.spacy"
      - "python -m spacy_lexsem convert '${vars.assets}/senses/raganato2017/semeval2007' -fo corpus/dev/semeval2007.spacy"
      - "python -m zipfile -e '${vars.assets}/nltk_data/corpora/semcor.zip' corpus/unpacked"
      - >-
        python -m spacy_lexsem convert corpus/unpacked/semcor/brown1 corpus/unpacked/semcor/brown2
        -fo corpus/train/semcor.spacy --dev-output corpus/dev/semcor.spacy --dev-every 18
        --exclude corpus/test/ALL.spacy
      - >-
        python -m spacy_lexsem convert corpus/unpacked/semcor/brownv
        -fo corpus/train/semcor_verbs.spacy --exclude corpus/test/ALL.spacy
      - >-
        python -m spacy_lexsem convert '${vars.assets}/senses/wngt'
        -fo corpus/train/glosses.spacy --exclude corpus/test/ALL.spacy
      - >-
        python -m spacy_lexsem convert '${vars.assets}/nltk_data/corpora/wordnet.zip'
        -fo corpus/train/examples.spacy
        --exclude corpus/test/ALL.spacy --exclude corpus/train/glosses.spacy
    deps:
      - "${vars.assets}/nltk_data/corpora/semcor.zip"
      - "${vars.assets}/nltk_data/corpora/wordnet.zip"
      - "${vars.assets}/senses/wngt"
      - "${vars.assets}/senses/raganato2017"
    outputs: ["corpus/train", "corpus/dev", "corpus/test"]

  - name: "train"
    help: "Fine-tune the encoder and the head"
    script:
      - >-
        python -m spacy train ${vars.config} --output training/senses --gpu-id ${vars.gpu}
        --paths.train corpus/train --paths.dev corpus/dev
    deps: ["${vars.config}", "corpus/train", "corpus/dev"]
    outputs: ["training/senses/model-best"]

  - name: "export"
    help: "Compile to int8 ONNX, and calibrate on the development data"
    script:
      - >-
        python -m spacy_lexsem export training/senses/model-best -fo training/export
        --calibrate corpus/dev/semcor.spacy --calibrate corpus/dev/semeval2007.spacy
    deps: ["training/senses/model-best", "corpus/dev"]
    outputs: ["training/export"]

  - name: "evaluate"
    help: "Score the export, with given targets and from raw text"
    script:
      - >-
        python -m spacy_lexsem evaluate corpus/test/ALL.spacy corpus/dev/semcor.spacy
        --model training/export -fo metrics/targets.json
      - >-
        python -m spacy_lexsem evaluate corpus/test/ALL.spacy corpus/dev/semcor.spacy
        --model training/export --raw -fo metrics/raw.json
    deps: ["training/export", "corpus/test", "corpus/dev"]
    outputs: ["metrics/targets.json", "metrics/raw.json"]

  - name: "package"
    help: "Build the export into a wheel, en_lexsem_senses"
    script:
      - >-
        python -m spacy package training/export packages --name lexsem_senses
        --version ${vars.version} --build wheel --force
    deps: ["training/export"]
    outputs_no_cache: ["packages/en_lexsem_senses-${vars.version}"]

  - name: "ship"
    help: "Make the export the model that this package ships"
    script:
      - >-
        python -c "import spacy; spacy.load('training/export').get_pipe('sense_tagger')
        .to_disk('spacy_lexsem/pretrained/sense_tagger')"
    deps: ["training/export"]

  - name: "compile-wordnet"
    help: "Rebuild the WordNet arrays that this package ships"
    script:
      - "python -m spacy_lexsem.lexicons.wordnet_source"
