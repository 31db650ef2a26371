package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/gowebpki/jcs"

	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/audit/checkpoint"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// parcel is a bundle, with the key that it verifies against.
type parcel struct {
	bytes []byte
	key   string
}

func (b parcel) query() string { return "?key=" + url.QueryEscape(b.key) }

func (p *project) parcel(query ...string) parcel {
	p.t.Helper()
	r := get[json.RawMessage](p.admin, "/export?"+strings.Join(query, "&"))
	r.require(http.StatusOK)
	return parcel{r.body, get[api.LedgerKey](p.admin.atRoot(), "/ledger/key").ok().Key}
}

func (c *caller) imports(b parcel) reply[api.Import] {
	return send[api.Import](c, http.MethodPost, "/imports"+b.query(), "application/octet-stream", b.bytes)
}

// retold plays another tool, which reads a bundle, edits its records, and signs them with its own key.
func (p *project) retold(b parcel, edit func(record.Record)) parcel {
	p.t.Helper()
	var records []record.Record
	var bodies [][]byte
	var tree checkpoint.Tree
	read, err := bundle.Read(bytes.NewReader(b.bytes), bundle.Trust{Key: b.key}, func(item bundle.Item) error {
		edit(item.Record)
		body, err := jcs.Transform(mustJSON(item.Record))
		records, bodies = append(records, item.Record), append(bodies, body)
		tree.Add(checkpoint.Leaf(item.Record.Head().Entry, string(item.Record.Head().Kind), body))
		return err
	})
	noError(p.t, err)
	secret, err := checkpoint.NewSecret(rand.Reader)
	noError(p.t, err)
	key, err := checkpoint.ParseKey(secret)
	noError(p.t, err)
	signed, err := key.SignNote(checkpoint.Checkpoint{Project: read.Header.Project, Size: tree.Size(), Root: tree.Root()}.Text())
	noError(p.t, err)
	var out bytes.Buffer
	w, err := bundle.NewWriter(&out, bundle.Header{Project: read.Header.Project, Server: "https://tool.example.test", Checkpoint: signed})
	noError(p.t, err)
	for i, rec := range records {
		noError(p.t, w.Entry(rec.Head().Entry, string(rec.Head().Kind), bodies[i]))
	}
	noError(p.t, w.Seal(key.SignNote))
	return parcel{out.Bytes(), key.Public()}
}

// editing changes the document of every version.
func editing(edit func(*contract.Document)) func(record.Record) {
	return func(rec record.Record) {
		if version, ok := rec.(*record.Version); ok {
			var doc contract.Document
			if err := json.Unmarshal(version.Document, &doc); err != nil {
				panic(err)
			}
			edit(&doc)
			version.Document = mustJSON(doc)
		}
	}
}

// arrived returns the candidate that another project's became here.
func (p *project) arrived(theirs api.Candidate) api.Candidate {
	p.t.Helper()
	return theOnly(p.t, listOf[api.Candidate](p.admin, "/candidates?revision="+theirs.Revision))
}

func (p *project) evidenceOn(c api.Candidate) []api.Evidence {
	p.t.Helper()
	return listOf[api.Evidence](p.admin, "/candidates/"+c.ID+"/evidence")
}

// adopt accepts the imported contract, and returns the imported candidate.
func (p *project) adopt(theirs api.Candidate) api.Candidate {
	p.t.Helper()
	p.requester.accept(p.agent.contract(orders).ok()).ok()
	return p.arrived(theirs)
}
