// The package names a file of types that it does not ship. These are the same.
declare module "onnxruntime-node" {
  export * from "onnxruntime-common";
}
