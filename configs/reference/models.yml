# The models that docs/architectures.md compares, each as arguments of `spacy train`.

default: configs/default.cfg
  --components.ctx_tagger.model.tok2vec.width 96
  --components.ctx_tagger.model.tok2vec.hidden_width 128

# This one needs --paths.vectors too.
static_vectors: configs/default.cfg
  --components.ctx_tagger.model.tok2vec.width 96
  --components.ctx_tagger.model.tok2vec.hidden_width 128
  --components.ctx_tagger.model.tok2vec.include_static_vectors true

window: configs/reference/window.cfg

window_dropout: configs/reference/window.cfg --training.dropout 0.9

window_two_dropouts: configs/reference/window.cfg --training.dropout 0.9
  --components.ctx_tagger.model.tok2vec.dense_widths [100,50]

window_bilstm: configs/reference/window.cfg --training.dropout 0.9
  --components.ctx_tagger.model.tok2vec.dense_widths [50]
  --components.ctx_tagger.model.tok2vec.lstm_width 50

sentence_bilstm: configs/reference/sentence_bilstm.cfg

sentence_bigru: configs/reference/sentence_bilstm.cfg
  --components.ctx_tagger.model.tok2vec.cell gru

encoder_decoder_lstm: configs/reference/sentence_bilstm.cfg
  --components.ctx_tagger.model.tok2vec.@architectures spacy_it_ctxtagger.EncoderDecoder.v1
  --components.ctx_tagger.model.tok2vec.hidden_width 64
  --training.dropout 0.2 --training.max_epochs 10 --training.eval_frequency 500

encoder_decoder_gru: configs/reference/sentence_bilstm.cfg
  --components.ctx_tagger.model.tok2vec.@architectures spacy_it_ctxtagger.EncoderDecoder.v1
  --components.ctx_tagger.model.tok2vec.hidden_width 64
  --components.ctx_tagger.model.tok2vec.cell gru
  --training.dropout 0.2 --training.max_epochs 10 --training.eval_frequency 500

sentence_bilstm_ner: configs/reference/sentence_bilstm_ner.cfg
