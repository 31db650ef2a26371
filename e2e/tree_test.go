package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func (c *caller) newCheckpoint() api.Checkpoint {
	c.t.Helper()
	return get[api.Checkpoint](c, "/checkpoint").ok()
}

func rawHashes(t testing.TB, hashes ...string) [][]byte {
	return pluck(hashes, func(hash string) []byte {
		raw, err := base64.StdEncoding.DecodeString(hash)
		noError(t, err)
		return raw
	})
}

// wantIncluded checks a record's proof with another implementation of RFC 6962.
func (p *project) wantIncluded(id string, in api.Checkpoint) api.Inclusion {
	p.t.Helper()
	got, hasher := get[api.Inclusion](p.admin, fmt.Sprintf("/ledger/%s/proof?size=%d", id, in.Size)).ok(), rfc6962.DefaultHasher
	leaf := hasher.HashLeaf([]byte(got.Leaf))
	noError(p.t, proof.VerifyInclusion(hasher, uint64(got.Index), uint64(in.Size), leaf, rawHashes(p.t, got.Hashes...), rawHashes(p.t, in.Root)[0]))
	wantText(p.t, "the leaf", got.Leaf, `"id":"`+id+`"`)
	return got
}

// wantConsistent checks the proof between two checkpoints in the same way.
func (p *project) wantConsistent(kept, later api.Checkpoint) {
	p.t.Helper()
	got, roots := get[api.Consistency](p.admin, fmt.Sprintf("/consistency?from=%d&size=%d", kept.Size, later.Size)).ok(), rawHashes(p.t, kept.Root, later.Root)
	noError(p.t, proof.VerifyConsistency(rfc6962.DefaultHasher, uint64(kept.Size), uint64(later.Size), rawHashes(p.t, got.Hashes...), roots[0], roots[1]))
}

// A refusal is the one record that has no table, so a test can store many, or one slowly.
const insertRefusals = `WITH stored AS (INSERT INTO ledger (project, kind, record_id, topic, body)
	SELECT $1::text, 'refusal', 'refusal_' || n, NULL, convert_to(jsonb_build_object('id', 'refusal_' || n, 'kind', 'refusal', 'project', $1::text, 'at', now(),
		'by', '{"id":"assent","kind":"system","name":"Assent"}'::jsonb, 'message', repeat('x', $4::int))::text, 'UTF8') FROM generate_series($2::int, $3::int) n
	RETURNING project, id) INSERT INTO pending_entries SELECT * FROM stored`

func TestEveryEntryIsProvedAndTheTreeOnlyGrows(t *testing.T) {
	p := parallelProject(t)
	kept := []api.Checkpoint{p.ci.newCheckpoint()}
	c := p.tested(promising("totals"))
	kept = append(kept, p.ci.newCheckpoint())
	p.ship(c)
	newest, history := p.ci.newCheckpoint(), p.history()
	wantEqual(t, "the tree's size", int(newest.Size), len(history))
	for i, entry := range history {
		wantEqual(t, "the index", int(p.wantIncluded(entry.ID, newest).Index), i)
	}
	for _, earlier := range append(kept, newest) {
		p.wantIncluded(history[0].ID, earlier)
		p.wantConsistent(earlier, newest)
	}
	p.wantConsistent(kept[0], kept[1])

	last := "/ledger/" + history[len(history)-1].ID + "/proof"
	wantEqual(t, "a proof's own checkpoint", get[api.Inclusion](p.ci, last).ok().Note, newest.Note)
	get[api.Inclusion](p.ci, fmt.Sprint(last, "?size=", kept[0].Size)).invalid("size")
	get[api.Inclusion](p.ci, last+"?size=-1").invalid("size")
	get[api.Inclusion](p.ci, "/ledger/"+newProject(t).ci.id+"/proof").refused(problem.NotFound)
	get[api.Consistency](p.ci, "/consistency?from=3&size=2").invalid("from")
	wantText(t, "a checkpoint from the future", get[api.Consistency](p.ci, "/consistency?from=9999").invalid("from").Detail, "has lost some")
}

// openNote follows c2sp.org/signed-note, and prints the text of a note that the key signed.
const openNote = `
const crypto = require("crypto"), [key, note] = process.argv.slice(1);
const [, name, id, encoded] = key.match(/^([^+]+)\+([0-9a-f]{8})\+(.+)$/), raw = Buffer.from(encoded, "base64");
const cut = note.lastIndexOf("\n\n") + 1, text = note.slice(0, cut), [dash, signer, blob] = note.slice(cut).trim().split(" ");
const signature = Buffer.from(blob, "base64"), hash = crypto.createHash("sha256").update(name + "\n").update(raw).digest("hex").slice(0, 8);
const public = crypto.createPublicKey({format: "jwk", key: {kty: "OKP", crv: "Ed25519", x: raw.subarray(1).toString("base64url")}});
const named = dash == "\u2014" && signer == name && raw[0] == 1 && hash == id && signature.toString("hex", 0, 4) == id;
process.stdout.write(named && crypto.verify(null, Buffer.from(text), public, signature.subarray(4)) ? text : "unsigned");`

func TestACheckpointVerifiesInNode(t *testing.T) {
	p := parallelProject(t)
	key, signed := get[api.LedgerKey](p.ci.atRoot(), "/ledger/key").ok().Key, p.ci.newCheckpoint()
	open := func(note string) string {
		text, err := exec.CommandContext(t.Context(), "node", "-e", openNote, key, note).Output()
		noError(t, err)
		return string(text)
	}
	wantEqual(t, "the signed text", open(signed.Note), fmt.Sprintf("assent/projects/%s\n%d\n%s\n", p.key, signed.Size, signed.Root))
	wantEqual(t, "another project's", open(strings.Replace(signed.Note, p.key, "other", 1)), "unsigned")
}

func TestSequencing(t *testing.T) {
	t.Parallel()
	first := startServer(t, "--no-jobs")
	second := startServer(t, "--no-jobs", "--database-url", first.databaseURL(), "--base-url", first.url)

	t.Run("an entry that commits late is not skipped", func(t *testing.T) {
		p := first.newProject(t)
		c := p.built(promising("totals"))
		slow, err := first.sql(t).Begin(t.Context())
		noError(t, err)
		_, err = slow.Exec(t.Context(), insertRefusals, p.key, 1, 1, 1)
		noError(t, err)
		upload := p.ci.upload(c, passing("totals")).ok()
		kept := p.ci.newCheckpoint()
		p.wantIncluded(upload.ID, kept)
		noError(t, slow.Commit(t.Context()))
		later := p.ci.newCheckpoint()
		p.wantConsistent(kept, later)
		late := get[api.Inclusion](p.ci, "/ledger/refusal_1/proof").ok()
		wantList(t, "its index, and the size", []int64{late.Index, later.Size}, kept.Size, kept.Size+1)
	})
	t.Run("a write does not wait for the sequencer", func(t *testing.T) {
		p := first.newProject(t)
		stuck, err := first.sql(t).Begin(t.Context())
		noError(t, err)
		noError(t, db.New(stuck).LockExclusive(t.Context(), "tree "+p.key))
		released := p.ship(p.tested(promising("totals")))
		noError(t, stuck.Rollback(t.Context()))
		p.wantIncluded(released.Release, p.ci.newCheckpoint())
	})
	t.Run("a backlog takes several steps", func(t *testing.T) {
		p, conn := first.newProject(t), first.sql(t)
		kept := p.ci.newCheckpoint()
		for _, batch := range [][3]int{{1, 2100, 1}, {2101, 2104, 3 << 20}} {
			_, err := conn.Exec(t.Context(), insertRefusals, p.key, batch[0], batch[1], batch[2])
			noError(t, err)
		}
		later := p.ci.newCheckpoint()
		wantEqual(t, "the size", later.Size, kept.Size+2104)
		p.wantConsistent(kept, later)
		wantEqual(t, "the rows of the table", len(p.ledgerTable("")), int(later.Size))
	})
	t.Run("two servers build one tree", func(t *testing.T) {
		p := first.newProject(t)
		c, elsewhere := p.built(promising("totals")), *p.ci
		elsewhere.server = second
		var uploads [16]reply[api.Evidence]
		var seen [16]reply[api.Checkpoint]
		var calls []func()
		for i := range uploads {
			by := []*caller{p.ci, &elsewhere}[i%2]
			calls = append(calls, func() {
				uploads[i] = by.upload(c, passing("totals", fmt.Sprint("case", i)))
				seen[i] = get[api.Checkpoint](by, "/checkpoint")
			})
		}
		together(calls...)
		newest := p.ci.newCheckpoint()
		wantEqual(t, "the other's checkpoint", elsewhere.newCheckpoint(), newest)
		wantEqual(t, "the size", int(newest.Size), len(p.history()))
		for i, upload := range uploads {
			p.wantIncluded(upload.ok().ID, seen[i].ok())
			p.wantConsistent(seen[i].ok(), newest)
		}
	})
}

func TestCheckpointsGoToTheWebhooksThatAsk(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--webhook-allow", "127.0.0.1").newProject(t)
	keeper, other, conn := startReceiver(t, http.StatusOK), startReceiver(t, http.StatusOK), p.server.sql(t)
	ask := api.NewChannel{Medium: record.Slack, Name: "Keeper", URL: keeper.url, Checkpoints: true}
	post[api.Channel](p.admin, "/notifications/channels", ask).invalid("checkpoints")
	p.addChannel(record.Webhook, other)
	ask.Medium = record.Webhook
	channel := post[api.Channel](p.admin, "/notifications/channels", ask).ok()
	round := func() {
		id := columnOf[int](t, conn, `INSERT INTO river_job (kind, args, max_attempts) VALUES ('sequence', '{}', 1) RETURNING id`)[0]
		eventually(t, "the round is over", func() bool {
			return len(columnOf[int](t, conn, fmt.Sprint("SELECT id FROM river_job WHERE state = 'completed' AND id = ", id))) == 1
		})
	}
	received := func(count int) (signed api.Checkpoint) {
		p.awaitDeliveries("status=sent", count)
		message := keeper.all()[count-1].message(t, channel.Secret)
		wantEqual(t, "the type", message.Type, notify.Checkpoint)
		noError(t, json.Unmarshal(message.Data.More, &signed))
		return signed
	}
	kept := received(1)
	p.verifier(access.Deterministic)
	round()
	wantEqual(t, "what is pending", len(columnOf[int](t, conn, "SELECT entry FROM pending_entries")), 0)
	later := received(2)
	wantEqual(t, "the second", later, p.ci.newCheckpoint())
	p.wantConsistent(kept, later)

	round()
	p.awaitDeliveries("", 2)
	wantTrue(t, "the other webhook has none", len(other.all()) == 0)
}
