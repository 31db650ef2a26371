package e2e

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

func TestAFormRefusesWhatItWouldOtherwiseDrop(t *testing.T) {
	p := parallelProject(t)
	admin := p.admin.signIn()
	p.storesNothing(func() {
		for _, extra := range []string{"environs=staging", "role=admin", "claims[email=a", "a]=1", "claims=a", "claims[a][b]=c", "role[0]=admin"} {
			fields, err := url.ParseQuery("role=viewer&claims[email]=ada@example.test&" + extra)
			noError(t, err)
			wantText(t, "the refusal of "+extra, admin.post(p.path("grants"), fields).answers(http.StatusUnprocessableEntity).text(), "ada@example.test")
		}
	})
}

func TestAnOddParameterIsNoFault(t *testing.T) {
	p := parallelProject(t)
	for _, query := range []string{"a[=1", "x]=1", "a[b][c]=1"} {
		get[api.None](p.admin, "/releases?"+query).refused(problem.Invalid)
	}
	p.admin.delete("/tokens/" + p.ci.id + "?compromised").invalid("compromised")
}

func TestAFormsFileMustComeLast(t *testing.T) {
	p := parallelProject(t)
	c, verifier := p.built(promising("totals")), p.member("tester", access.Verifier).signIn()
	send := func(before, after string) webPage {
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		if before != "" {
			noError(t, parts.WriteField("shard", before))
		}
		file, err := parts.CreateFormFile("file", "junit.xml")
		noError(t, err)
		_, err = file.Write(passing("totals"))
		noError(t, err)
		if after != "" {
			noError(t, parts.WriteField("shard", after))
		}
		noError(t, parts.Close())
		return verifier.do(http.MethodPost, p.path("candidates", c.ID, "evidence"), &body, http.Header{"Content-Type": {parts.FormDataContentType()}})
	}
	p.storesNothing(func() { send("", "1/4").answers(http.StatusUnprocessableEntity) })
	send("1/4", "").answers(http.StatusSeeOther)
	wantEqual(t, "the shard", theOnly(t, listOf[api.Evidence](p.ci, "/candidates/"+c.ID+"/evidence")).Shard, "1/4")
}

func TestAFormsLimitIsOnWhatWasTyped(t *testing.T) {
	p := parallelProject(t)
	requester := p.requester.signIn()
	propose := func(letters int) webPage {
		return requester.post(p.path("contracts"), url.Values{"key": {orders}, "document": {"title: Long\nintent: " + strings.Repeat("é", letters)}})
	}
	propose(1 << 19).answers(http.StatusRequestEntityTooLarge)
	propose(1<<19 - 100).answers(http.StatusSeeOther)
}

func TestATokensFormSentTwiceLeavesOneLiveToken(t *testing.T) {
	p := parallelProject(t)
	form := p.admin.signIn().open(p.path("tokens")).form("/tokens").set("name", "nightly").set("roles", "viewer")
	click := func() { form.submit().answers(http.StatusCreated) }
	together(click, click)
	last := form.submit().answers(http.StatusCreated).html
	wantText(t, "the last reply", last, "The token that it made then is revoked")
	get[api.Project](&caller{t: t, server: p.server, token: printedToken(t, last, "Copy this now")}, p.path()).ok()
	wantEqual(t, "the live tokens", len(slices.DeleteFunc(listOf[api.Token](p.admin, "/tokens"), func(token api.Token) bool {
		return token.Name != "nightly" || token.Status != api.Active
	})), 1)
}
