/** A step of slow work, such as a download in bytes. */
export interface Progress {
  label: string;
  done: number;
  total: number;
}

export const CHECKPOINT_FILES = ['config.json', 'tokenizer.json', 'model.safetensors'] as const;
export type CheckpointFile = (typeof CHECKPOINT_FILES)[number];

export const DEFAULT_JUDGE = 'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli';
export const LARGE_JUDGE = 'MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli';
export const RERANKER = 'cross-encoder/ms-marco-MiniLM-L6-v2';
export const READER = 'deepset/tinyroberta-squad2';

/** The checkpoints that we name ourselves: a revision, and the SHA-256 of each file at that revision. */
export const PINNED: Record<string, { revision: string } & Record<CheckpointFile, string>> = {
  [DEFAULT_JUDGE]: {
    revision: '6f5cf0a2b59cabb106aca4c287eed12e357e90eb',
    'config.json': 'a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57',
    'tokenizer.json': '05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202',
    'model.safetensors': '06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707',
  },
  [LARGE_JUDGE]: {
    revision: 'b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7',
    'config.json': '7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d',
    'tokenizer.json': '7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a',
    'model.safetensors': 'c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b',
  },
  [READER]: {
    revision: '12b287c9df677e28b07f0a023850dba68c997dbf',
    'config.json': '7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67',
    'tokenizer.json': '33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd',
    'model.safetensors': '39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80',
  },
  [RERANKER]: {
    revision: '233902d25c440f23af6f7d6e94d2946bac0bee0a',
    'config.json': '380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc',
    'tokenizer.json': 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
    'model.safetensors': '821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae',
  },
};
