/** The build puts the module's bytes in the script, so that the page also opens from a file. */
declare module "tileway/tileway.wasm" {
  const bytes: Uint8Array;
  export default bytes;
}
