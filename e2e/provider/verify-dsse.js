// Checks the DSSE envelope on standard input against a note verifier key, with none of Assent's code
// or libraries, and prints its payload.
const { createPublicKey, verify } = process.getBuiltinModule("node:crypto");
const envelope = JSON.parse(process.getBuiltinModule("node:fs").readFileSync(0, "utf8"));

const raw = Buffer.from(process.argv[2].split("+").slice(2).join("+"), "base64").subarray(1);
const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: raw.toString("base64url") } });
const { payloadType, signatures } = envelope, payload = Buffer.from(envelope.payload, "base64");
const message = Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(payloadType)} ${payloadType} ${payload.length} `), payload]);

if (payloadType !== "application/vnd.in-toto+json" || !signatures.some(({ sig }) => verify(null, message, key, Buffer.from(sig, "base64")))) {
  process.exit(2);
}
process.stdout.write(payload);
