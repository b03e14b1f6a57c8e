// This release ships no types of its own. Its exports are those of its dependency.
declare module 'onnxruntime-node' {
  import * as runtime from 'onnxruntime-common';
  export = runtime;
}
