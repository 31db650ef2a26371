package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/record"
)

var maskedToken = "assent_" + strings.Repeat("x", 52)

func TestTheServerRemovesItsTokensFromWhatIsPosted(t *testing.T) {
	t.Parallel()
	p := startServer(t, allowLoopback).newProject(t)
	token, login := p.ci.token, p.reviewer.loggedIn().token
	receiver := startReceiver(t, http.StatusNoContent)
	webhook := p.addChannel(record.Webhook, receiver).Secret
	c, comments := p.built(promising("totals")), "/contracts/"+orders

	wantEqual(t, "a comment", p.agent.withKey("k").comment(comments, "T="+token).ok().Text, "T="+maskedToken)
	p.agent.comment(comments, login+" "+webhook+" "+url.QueryEscape(webhook)).ok()
	p.agent.postRaw(comments+"/comments", fmt.Sprintf(`{"text": "\u0061ssent\u005f%s"}`, strings.TrimPrefix(token, "assent_"))).ok()
	p.reviewer.signIn().open(p.path("contracts", orders)).form("/comments").set("text", token).submit().answers(http.StatusSeeOther)
	wantEqual(t, "an upload's name", p.ci.upload(c, passing("totals"), "name="+token).ok().Name, maskedToken)
	p.ci.report(c, changesSince(strings.Repeat("a", 40), "logs/"+token+".txt")).ok()
	spec := "# Refunds\n\n## Requirements\n\n- **FR-001**: The job MUST sign in with " + token + ".\n"
	send[api.Contract](p.agent, http.MethodPost, "/specs?name=spec.md", "application/octet-stream", []byte(spec)).ok()
	p.agent.erase(token).refused(problem.Forbidden) // a refusal is recorded with its address
	post[api.Channel](p.admin, "/notifications/channels", api.NewChannel{Medium: record.Webhook, Name: token, URL: receiver.url}).ok()
	begin, err := http.NewRequest(http.MethodPost, p.server.url+api.LoginPath, bytes.NewReader(mustJSON(api.NewLogin{Computer: token})))
	noError(t, err)
	replyOf(t, apiClient, begin).ok()

	conn := p.server.sql(t)
	wantText(t, "tables that hold what was posted", strings.Join(tablesWith(t, conn, maskedToken), " "), "comments", "evidence", "report_paths", "versions", "channels", "logins")
	for _, secret := range []string{token, login, url.QueryEscape(webhook)} {
		wantList(t, "tables that hold a secret", tablesWith(t, conn, secret))
		wantTrue(t, "the log holds no secret", !strings.Contains(p.server.log(), secret))
	}
	wantList(t, "tables that hold the webhook's secret", tablesWith(t, conn, webhook), "public.channel_secrets")

	post[api.Channel](p.admin, "/notifications/channels", api.NewChannel{Medium: record.Webhook, Name: "Relay", URL: receiver.url + "?token=" + token}).ok()
	wantList(t, "tables that hold a channel's address", tablesWith(t, conn, token), "public.channel_secrets")
}

func TestTheServerRemovesItsTokensFromEvidenceFiles(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	leaky := failingWith("T=" + p.ci.token)
	clean := bytes.ReplaceAll(leaky, []byte(p.ci.token), []byte(maskedToken))
	asIs := func(text []byte) []byte { return text }
	wide := func(text []byte) []byte {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
		noError(t, err)
		return encoded
	}
	packed := func(text []byte) []byte {
		var out bytes.Buffer
		writer := gzip.NewWriter(&out)
		_, err := writer.Write(text)
		noError(t, err)
		noError(t, writer.Close())
		return out.Bytes()
	}
	for name, encode := range map[string]func([]byte) []byte{"plain": asIs, "large": inChunks, "utf-16": wide, "gzip": packed} {
		var zipped bytes.Buffer
		run := evidence.Run{Variant: p.ci.token, Files: []evidence.RunFile{evidence.InMemory(p.ci.token+".xml", encode(leaky))}}
		noError(t, evidence.WriteRuns(&zipped, run))
		inZip := send[api.List[api.Evidence]](p.ci, http.MethodPost, "/candidates/"+c.ID+"/test-runs", "application/zip", zipped.Bytes()).ok().Items
		for _, e := range append(inZip, p.ci.upload(c, encode(leaky)).ok()) {
			wantText(t, name+": the warning", strings.Join(e.Warnings, " "), "held an Assent token")
			wantEqual(t, name+": the message", theOnly(t, e.Failures).Message, "T="+maskedToken)
			stored := p.agent.download(e).body
			wantEqual(t, name+": the digest", digest.OfBytes(stored), e.Digest)
			wantTrue(t, name+": the file differs only in the token", bytes.Equal(stored, encode(clean)))
		}
	}
	wantList(t, "warnings about a file that holds none", p.ci.upload(c, clean).ok().Warnings)
	p.storesNothing(func() {
		signed := newKey(t).sign(provenanceSaying(c, p.ci.token), "")
		wantText(t, "the refusal", p.ci.upload(c, signed).refused(problem.Invalid).Detail, "signed file holds")
	})
	wantList(t, "tables that hold the token", tablesWith(t, p.server.sql(t), p.ci.token))
	p.wantVerified()
}

func provenanceSaying(c api.Candidate, text string) []byte {
	return provenanceOf(strings.Repeat("ab", 32), c.Revision, text)
}

// withFile is a bundle as a server that kept tokens could have written it, with one upload's file replaced.
func (p *project) withFile(file []byte, format evidence.Format) parcel {
	records := p.exportedRecords()
	for _, rec := range records {
		if upload, ok := rec.(*record.Evidence); ok {
			upload.Name, upload.File, upload.Size, upload.Summary.Format = p.ci.token, digest.OfBytes(file), int64(len(file)), format
		}
	}
	return parcel{p.signedByOperator(records, file), p.auditorsKey()}
}

func TestTheServerRemovesItsTokensFromAnImportedBundle(t *testing.T) {
	theirs, p := parallelProject(t), newProject(t)
	c, token := theirs.tested(promising("totals")), theirs.ci.token
	signed := theirs.withFile(newKey(t).sign(provenanceSaying(c, token), ""), evidence.InToto)
	p.storesNothing(func() {
		wantText(t, "the refusal", p.ci.imports(signed).refused(problem.Invalid).Detail, "signed file")
	})

	leaky := failingWith(token)
	imported := p.ci.imports(theirs.withFile(leaky, evidence.JUnit)).ok()
	wantText(t, "the warning", strings.Join(imported.Warnings, " "), "held an Assent token")
	wantEqual(t, "the file", string(p.agent.download(theOnly(t, p.evidenceOn(p.arrived(c)))).body), strings.ReplaceAll(string(leaky), token, maskedToken))
	wantList(t, "tables that hold the token", tablesWith(t, p.server.sql(t), token))
	p.wantVerified()
}
