package e2e

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// visitor is a person at the pages, with cookies and without JavaScript. It follows no redirect
// unless told to.
type visitor struct {
	t      testing.TB
	server *server
	client *http.Client
}

// visit returns the person in a new browser, not yet signed in.
func (c *caller) visit() *visitor {
	client := c.server.provider.Browser(c.claims)
	client.Timeout = patience
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &visitor{t: c.t, server: c.server, client: client}
}

// signIn returns the person in a new browser, signed in through the provider.
func (c *caller) signIn() *visitor {
	c.t.Helper()
	v := c.visit()
	v.open("/me").follow().answers(http.StatusOK)
	return v
}

// webPage is one response to a visitor.
type webPage struct {
	visitor *visitor
	url     *url.URL
	status  int
	header  http.Header
	html    string
}

// open gets a page by its path or its whole address.
func (v *visitor) open(address string) webPage {
	v.t.Helper()
	return v.do(http.MethodGet, address, nil, http.Header{})
}

// post sends a form from one of the server's own pages.
func (v *visitor) post(address string, fields url.Values) webPage {
	v.t.Helper()
	return v.postWith(address, fields, http.Header{"Origin": {v.server.url}, "Sec-Fetch-Site": {"same-origin"}})
}

// postWith sends a form with the headers by which a browser says where it came from.
func (v *visitor) postWith(address string, fields url.Values, header http.Header) webPage {
	v.t.Helper()
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	return v.do(http.MethodPost, address, strings.NewReader(fields.Encode()), header)
}

// do goes only to the server and its provider, wherever a redirect may point.
func (v *visitor) do(method, address string, body io.Reader, header http.Header) webPage {
	v.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = v.server.url + address
	}
	if !strings.HasPrefix(address, v.server.url+"/") && !strings.HasPrefix(address, v.server.provider.Issuer+"/") {
		v.t.Fatalf("led away from the server, to %s", address)
	}
	request, err := http.NewRequestWithContext(v.t.Context(), method, address, body)
	noError(v.t, err)
	request.Header = header
	request.Header.Set("Accept", "text/html")
	response, err := v.client.Do(request)
	noError(v.t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	noError(v.t, err)
	return webPage{visitor: v, url: request.URL, status: response.StatusCode, header: response.Header, html: string(text)}
}

func (p webPage) answers(status int) webPage {
	p.visitor.t.Helper()
	if p.status != status {
		p.visitor.t.Fatalf("%s: got %d, want %d: %.2000s", p.url, p.status, status, p.text())
	}
	return p
}

// location returns the whole address to which the page redirects.
func (p webPage) location() string {
	p.visitor.t.Helper()
	target, err := p.url.Parse(p.header.Get("Location"))
	noError(p.visitor.t, err)
	return target.String()
}

// follow goes through any redirects, and returns the page at their end.
func (p webPage) follow() webPage {
	p.visitor.t.Helper()
	for hops := 0; p.status/100 == 3; hops++ {
		wantTrue(p.visitor.t, "the redirects end", hops < 10)
		p = p.visitor.open(p.location())
	}
	return p
}

func (p webPage) root() *html.Node {
	p.visitor.t.Helper()
	root, err := html.Parse(strings.NewReader(p.html))
	noError(p.visitor.t, err)
	return root
}

// text returns the page's words without its markup.
func (p webPage) text() string { return strings.Join(strings.Fields(textUnder(p.root())), " ") }

func textUnder(root *html.Node) string {
	var text strings.Builder
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return text.String()
}

func attributeOf(node *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return node.Attr[i].Val, true
}

// webForm is a form, with the fields that a browser would send if nothing were touched.
type webForm struct {
	visitor *visitor
	action  string
	fields  url.Values
}

// form returns the page's first form that posts to an address with this ending.
func (p webPage) form(ending string) webForm {
	p.visitor.t.Helper()
	for node := range p.root().Descendants() {
		action, _ := attributeOf(node, "action")
		method, _ := attributeOf(node, "method")
		if node.Data == "form" && strings.EqualFold(method, "post") && strings.HasSuffix(action, ending) {
			return webForm{visitor: p.visitor, action: action, fields: fieldsUnder(node)}
		}
	}
	p.visitor.t.Fatalf("%s has no form that posts to ...%s: %.2000s", p.url, ending, p.text())
	return webForm{}
}

func fieldsUnder(form *html.Node) url.Values {
	fields := url.Values{}
	for node := range form.Descendants() {
		name, named := attributeOf(node, "name")
		value, _ := attributeOf(node, "value")
		kind, _ := attributeOf(node, "type")
		_, checked := attributeOf(node, "checked")
		_, selected := attributeOf(node, "selected")
		switch {
		case node.Data == "option" && selected:
			name, _ = attributeOf(node.Parent, "name")
			fields.Add(name, value)
		case node.Data == "textarea" && named:
			fields.Add(name, textUnder(node))
		case node.Data == "input" && named && (checked || kind != "radio" && kind != "checkbox"):
			fields.Add(name, value)
		}
	}
	return fields
}

// set fills in a field.
func (f webForm) set(name string, values ...string) webForm {
	f.fields[name] = values
	return f
}

func (f webForm) submit() webPage {
	f.visitor.t.Helper()
	return f.visitor.post(f.action, f.fields)
}

const builtinNotice = "Built-in sign-in is on"

func signInBuiltin(t *testing.T, s *server, email string) (inbox webPage) {
	t.Helper()
	chooser := newVisitor(t, s).open("/").follow().answers(http.StatusOK)
	wantText(t, "the sign-in page", chooser.text(), builtinNotice)
	wantText(t, "the sign-in page", chooser.html, email)
	return chooser.form("").set("email", email).submit().follow().answers(http.StatusOK)
}
