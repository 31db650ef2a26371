package e2e

import (
	"cmp"
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"assent/internal/infra/auth/authtest"
)

// How the conformance cases are run against a server that these tests did not start: docs/conformance.md.
const (
	urlVariable       = "ASSENT_CONFORMANCE_URL"
	providerVariable  = "ASSENT_CONFORMANCE_PROVIDER"
	binaryVariable    = "ASSENT_CONFORMANCE_BINARY"
	providerAddress   = "127.0.0.1:9096"
	conformanceClient = "conformance"
)

var (
	// elsewhere is that server's URL, if there is one.
	elsewhere = strings.TrimSuffix(os.Getenv(urlVariable), "/")
	// keyPrefix starts every project's key.
	keyPrefix = "p"
)

// needsControl marks the cases that cannot be run against a URL, and says why.
var needsControl = map[string]string{
	"lost-notification":  "starts a server without background jobs",
	"immaterial-reading": "reads the queue of jobs in the database",
	"model-overreach":    "starts a server with a drafting model",
	"disguised-erasure":  "signs with the key in the database",
	"stray-job":          "needs a server that takes the tokens of the tests' CI jobs",
	"forged-admission":   "signs with the key in the database",
	"restored-approval":  "restores a backup",
	"rolled-back-store":  "restores a server's database",
}

func leftOut(name string) bool { return elsewhere != "" && needsControl[name] != "" }

// takeControl keeps that list whole: an unmarked case would seem to test the URL, and test another server.
func takeControl(t testing.TB) {
	t.Helper()
	if path, found := strings.CutPrefix(t.Name(), "TestConformance/"); found {
		if name, _, _ := strings.Cut(path, "/"); needsControl[name] == "" {
			t.Fatalf("the case %s starts a server or opens a database, so it must be listed in needsControl", name)
		}
	}
}

// runElsewhere runs the conformance cases with the server at a URL as the shared one.
func runElsewhere(m *testing.M) (int, error) {
	if err := flag.Set("test.run", "^TestConformance$"); err != nil { // unless -run is given
		return 0, err
	}
	provider, err := authtest.NewAt(cmp.Or(os.Getenv(providerVariable), providerAddress), conformanceClient, elsewhere)
	if err != nil {
		return 0, fmt.Errorf("starting the suite's provider (%s moves it): %w", providerVariable, err)
	}
	defer provider.Close()
	shared = &server{url: elsewhere, provider: provider}
	keyPrefix = "c" + strings.ToLower(rand.Text()[:8]) + "-" // it may hold the projects of earlier runs

	probe := get[struct{}](shared.operator(nil), "/projects")
	if probe.err != nil {
		return 0, fmt.Errorf("no server answers at %s: %w", elsewhere, probe.err)
	}
	if !probe.succeeded() {
		return 0, fmt.Errorf("%s answers %d to the suite's admin. Start it with: %s",
			elsewhere, probe.status, strings.Join(trusting(provider.Issuer), " "))
	}
	code := m.Run()
	for _, name := range slices.Sorted(maps.Keys(needsControl)) {
		fmt.Printf("Left out: %s, which %s.\n", name, needsControl[name])
	}
	return code, nil
}

// trusting returns the flags with which a server takes the suite's word for who people are.
func trusting(issuer string) []string {
	return []string{"--oidc-issuer", issuer, "--oidc-client-id", conformanceClient, "--oidc-client-secret", conformanceClient, "--admin", operatorEmail}
}

// outsider is a server that the suite, in another process, knows only by its URL.
type outsider struct {
	*server
	providerAddress string
}

func startOutsider(t testing.TB) outsider {
	t.Helper()
	address, err := unusedAddress()
	noError(t, err)
	return outsider{startServerWith(t, nil, trusting("http://"+address)...), address}
}

// play runs the cases that a pattern matches, until one fails. That process gets the server's further
// variables, so that whatever it verifies by itself follows the same rules.
func (o outsider) play(pattern string) (output string, passed bool) {
	suite := exec.Command(os.Args[0], "-test.v", "-test.failfast", "-test.run", pattern)
	suite.Env = slices.Concat(os.Environ(), o.env, []string{urlVariable + "=" + o.url, providerVariable + "=" + o.providerAddress, binaryVariable + "=" + binary})
	suite.SysProcAttr = tiedToTests()
	said, err := suite.CombinedOutput()
	return string(said), err == nil
}

// playingsPattern returns the pattern for some playings, each written as "case/fault" or "case".
func playingsPattern(playings ...string) string {
	return strings.Join(pluck(playings, func(playing string) string {
		return "^TestConformance$/^" + strings.ReplaceAll(playing, "/", "$/^") + "$"
	}), "|")
}
