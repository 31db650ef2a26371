package layers

// A layer's packages may import each other, and those of the layers that it stands on.
type layer struct {
	name     string
	packages string // folders, apart by spaces
	on       []string
	// pure packages import only what is harmless, and read no clock.
	pure bool
	// sql allows PostgreSQL's drivers.
	sql bool
	// libraries are what a pure layer may import besides the harmless.
	libraries []string
}

const (
	rules    = "rules"
	wire     = "wire"
	outside  = "outside"
	store    = "store"
	service  = "service"
	areas    = "areas"
	pages    = "pages"
	drivers  = "drivers"
	upkeep   = "upkeep"
	server   = "server"
	clients  = "clients"
	programs = "programs"
	tests    = "tests"
)

var layers = []layer{
	{name: rules, pure: true, packages: `
		internal/access internal/action internal/bundle internal/checkpoint internal/contract internal/digest
		internal/document internal/duration internal/effect internal/evidence internal/exchange internal/facts
		internal/gate internal/lazy internal/measure internal/memo internal/pattern internal/policy
		internal/preaccept internal/problem internal/reason internal/receipt internal/record internal/redact
		internal/replay internal/scope internal/signature internal/spec internal/switches internal/template
		internal/valid internal/visible internal/whatif internal/worth`},
	{name: wire, pure: true, on: []string{rules}, packages: "internal/api internal/schema"},
	{name: outside, on: []string{rules}, packages: `
		internal/auth internal/auth/builtin internal/auth/internal/issuer internal/capacity internal/drafting
		internal/notify internal/observe db/private`},
	{name: store, sql: true, on: []string{rules}, packages: "db migrations internal/ledger"},
	{name: service, sql: true, on: []string{rules, wire, outside, store}, packages: "internal/service"},
	{name: areas, sql: true, on: []string{rules, wire, outside, store, service}, packages: `
		internal/service/admin internal/service/candidates internal/service/comments internal/service/contracts
		internal/service/hindsight internal/service/impacts internal/service/imports internal/service/notifications
		internal/service/runs internal/service/templates internal/service/transitions internal/service/views`},
	{name: pages, pure: true, on: []string{rules, wire}, packages: "web static internal/diagram",
		libraries: []string{"github.com/a-h/templ/...", "github.com/aymanbagabas/go-udiff/..."}},
	{name: drivers, on: []string{rules, wire, outside, service, areas, pages}, packages: "handlers internal/jobs internal/demo"},
	{name: upkeep, sql: true, on: []string{rules, outside, store, service}, packages: "internal/doctor internal/backup"},
	{name: server, sql: true, on: []string{rules, outside, store, service, drivers, upkeep}, packages: "internal/server"},
	{name: clients, on: []string{rules, wire}, packages: `
		internal/checkout internal/cli internal/client internal/hook internal/mcp internal/testrun internal/usage`},
	{name: programs, on: []string{clients, server, upkeep}, packages: "cmd/assent cmd/dist"},
	{name: tests, on: []string{outside, clients}, packages: "e2e e2e/compat internal/auth/authtest internal/layers"},
}

// exceptions are imports that the layers forbid, as "package import", each with its reason.
var exceptions = map[string]string{
	"db internal/notify":        "Two columns hold an event and a message, which sqlc decodes into their types.",
	"handlers db":               "db.Down tells a lost database from a fault, for 503.",
	"internal/jobs db":          "The sweeps list the projects to visit and delete what has expired, which are no operations; and River must know of a pooler.",
	"internal/switches os":      "Only the test build with the tag `switches` has the file, which reads the rule to switch off.",
	"static net/http":           "It serves its own embedded files.",
	"web crypto/rand":           "Each form carries a new idempotency key.",
	"web internal/auth/builtin": "The built-in provider's page is drawn from that provider's own type.",

	"internal/jobs github.com/jackc/pgx/v5":            "River's client is typed by its driver.",
	"internal/jobs github.com/jackc/pgx/v5/pgxpool":    "River is given the pool.",
	"internal/observe github.com/jackc/pgx/v5/pgxpool": "The metrics read the pool's counters.",
}

// borrowed are the areas that use another's Ops, as "package import", each with its reason.
var borrowed = map[string]string{
	"internal/service/notifications internal/service/views": "People are told exactly what their inbox shows, so it is read as each of them, outside any transaction.",
}

var sqlDrivers = []string{"database/sql/...", "github.com/jackc/pgx/...", "github.com/pressly/goose/..."}

// harmless is what does no I/O of its own accord. Packages io and io/fs work only on what they are handed.
var harmless = []string{
	"archive/zip", "bufio", "bytes", "cmp", "compress/...", "context", "crypto", "crypto/ecdsa", "crypto/ed25519", "crypto/rsa", "crypto/sha256",
	"crypto/sha512", "crypto/x509", "embed", "encoding/...", "errors", "fmt", "hash", "html", "io", "io/fs", "iter", "maps", "math",
	"math/big", "math/bits", "net/url", "path", "reflect", "regexp", "runtime", "slices", "sort", "strconv", "strings", "sync", "sync/atomic",
	"time", "time/tzdata", "unicode/...",

	"cel.dev/cel-go/...", "github.com/bmatcuk/doublestar/v4", "github.com/go-json-experiment/json/...",
	"github.com/google/jsonschema-go/jsonschema", "github.com/hashicorp/golang-lru/v2/...", "github.com/rivo/uniseg",
	"github.com/secure-systems-lab/go-securesystemslib/...", "github.com/yuin/goldmark/...", "go.yaml.in/yaml/v3",
	"golang.org/x/mod/sumdb/note", "golang.org/x/mod/sumdb/tlog", "golang.org/x/net/html/charset", "golang.org/x/text/...",
}

// impure is what the harmless packages have that reads the clock, the machine's zone or its files, or prints.
var impure = map[string][]string{
	"time":                             {"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTicker", "NewTimer", "Local"},
	"context":                          {"WithTimeout", "WithTimeoutCause", "WithDeadline", "WithDeadlineCause"},
	"fmt":                              {"Print", "Printf", "Println", "Scan", "Scanf", "Scanln"},
	"crypto/x509":                      {"SystemCertPool"},
	"github.com/bmatcuk/doublestar/v4": {"FilepathGlob"},
}
