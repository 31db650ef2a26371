package harness

import (
	"cmp"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"assent/e2e/testenv"
	"assent/internal/infra/auth/authtest"
)

// How the conformance cases are run against a server that these tests did not start: docs/reference/conformance.md.
const (
	urlVariable       = "ASSENT_CONFORMANCE_URL"
	providerVariable  = "ASSENT_CONFORMANCE_PROVIDER"
	binaryVariable    = "ASSENT_CONFORMANCE_BINARY"
	providerAddress   = "127.0.0.1:9096"
	conformanceClient = "conformance"
)

var (
	// externalURL is that server's URL, if there is one.
	externalURL = strings.TrimSuffix(os.Getenv(urlVariable), "/")
	// keyPrefix starts every project's key.
	keyPrefix = "p"
)

// NeedsControl marks the cases that cannot be run against a URL, and says why.
var NeedsControl = map[string]string{
	"lost-notification":  "starts a server without background jobs",
	"immaterial-reading": "reads the queue of jobs in the database",
	"model-overreach":    "starts a server with a drafting model",
	"disguised-erasure":  "signs with the key in the database",
	"stray-job":          "needs a server that takes the tokens of the tests' CI jobs",
	"forged-admission":   "signs with the key in the database",
	"restored-approval":  "restores a backup",
	"rolled-back-store":  "restores a server's database",
}

func LeftOut(name string) bool { return externalURL != "" && NeedsControl[name] != "" }

// RequireControl keeps that list whole: an unmarked case would seem to test the URL, and test another server.
func RequireControl(t testing.TB) {
	t.Helper()
	if path, found := strings.CutPrefix(t.Name(), "TestConformance/"); found {
		if name, _, _ := strings.Cut(path, "/"); NeedsControl[name] == "" {
			t.Fatalf("the case %s starts a server or opens a database, so it must be listed in needsControl", name)
		}
	}
}

// runExternal runs the conformance cases with the server at a URL as the shared one.
func runExternal(m *testing.M) (code int, err error) {
	if err := flag.Set("test.run", "^TestConformance$"); err != nil { // unless -run is given
		return 0, err
	}
	dir, err := testenv.TempDir()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if Binary = os.Getenv(binaryVariable); Binary == "" {
		if Binary, err = testenv.Build(dir, buildFlags()); err != nil {
			return 0, err
		}
	}
	provider, err := authtest.NewAt(cmp.Or(os.Getenv(providerVariable), providerAddress), conformanceClient, externalURL)
	if err != nil {
		return 0, fmt.Errorf("starting the suite's provider (%s moves it): %w", providerVariable, err)
	}
	defer provider.Close()
	Shared = &Server{URL: externalURL, Provider: provider}
	keyPrefix = "c" + strings.ToLower(rand.Text()[:8]) + "-" // it may hold the projects of earlier runs

	probe := Get[struct{}](Shared.Operator(nil), "/projects")
	if probe.Err != nil {
		return 0, fmt.Errorf("no server answers at %s: %w", externalURL, probe.Err)
	}
	if !probe.Succeeded() {
		return 0, fmt.Errorf("%s answers %d to the suite's admin. Start it with: %s",
			externalURL, probe.Status, strings.Join(trusting(provider.Issuer), " "))
	}
	code = m.Run()
	for _, name := range slices.Sorted(maps.Keys(NeedsControl)) {
		fmt.Printf("Left out: %s, which %s.\n", name, NeedsControl[name])
	}
	return code, nil
}

// trusting returns the flags with which a server takes the suite's word for who people are.
func trusting(issuer string) []string {
	return []string{"--oidc-issuer", issuer, "--oidc-client-id", conformanceClient, "--oidc-client-secret", conformanceClient, "--admin", OperatorEmail}
}

// ExternalServer is a server that the suite, in another process, knows only by its URL.
type ExternalServer struct {
	*Server
	ProviderAddress string
}

func StartExternalServer(t testing.TB) ExternalServer {
	t.Helper()
	address, err := UnusedAddress()
	NoError(t, err)
	return ExternalServer{StartServerWith(t, nil, trusting("http://"+address)...), address}
}

// Play runs the cases that a pattern matches, until one fails. That process gets the server's further
// variables, so that whatever it verifies by itself follows the same rules.
func (o ExternalServer) Play(pattern string) (output string, passed bool) {
	suite := exec.Command(os.Args[0], "-test.v", "-test.failfast", "-test.run", pattern)
	suite.Env = slices.Concat(os.Environ(), o.Env, []string{urlVariable + "=" + o.URL, providerVariable + "=" + o.ProviderAddress, binaryVariable + "=" + Binary})
	suite.SysProcAttr = TiedToTests()
	said, err := suite.CombinedOutput()
	return string(said), err == nil
}

// SubtestPattern returns the pattern for some subtests, each written as "case/fault" or "case".
func SubtestPattern(subtests ...string) string {
	return strings.Join(Pluck(subtests, func(subtest string) string {
		return "^TestConformance$/^" + strings.ReplaceAll(subtest, "/", "$/^") + "$"
	}), "|")
}
