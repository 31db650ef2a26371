package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"assent/internal/api"
	"assent/internal/base/problem"
)

const jsonType = "application/json"

func (s *server) root() string { return "assent://projects/" + s.API.ProjectKey() + "/" }

func (s *server) contractURI(key string, version int) string {
	return fmt.Sprintf("%scontracts/%s/versions/%d", s.root(), key, version)
}

func (s *server) reportURI(id string) string { return s.root() + "reports/" + id }

func (s *server) addResources() {
	read := func(ctx context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		text, err := s.read(ctx, req.Params.URI)
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: string(text)}}}, err
	}
	s.sdk.AddResourceTemplate(&sdk.ResourceTemplate{Name: "contract", URITemplate: s.root() + "contracts/{key}/versions/{version}", MIMEType: jsonType,
		Description: "One version of a contract. Its text never changes; what is accepted, its questions and the number of the latest version do."}, read)
	s.sdk.AddResourceTemplate(&sdk.ResourceTemplate{Name: "report", URITemplate: s.reportURI("{id}"), MIMEType: jsonType,
		Description: "One report of what a revision changed. Its content never changes; whether it counts in an environment does."}, read)
	s.sdk.AddReceivingMiddleware(s.listingContracts)
}

// listingContracts fills the list of resources from the API, where the SDK knows only a fixed one.
func (s *server) listingContracts(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		var in paging
		if asked, ok := req.(*sdk.ListResourcesRequest); ok && asked.Params != nil {
			in.Cursor, asked.Params.Cursor = asked.Params.Cursor, "" // it is the API's
		}
		result, err := next(ctx, method, req)
		out, ok := result.(*sdk.ListResourcesResult)
		if err != nil || !ok {
			return result, err
		}
		list, err := valueOf(s.API.Contracts(ctx, api.Paging{Cursor: in.Cursor}))
		if err != nil {
			return nil, s.refusal(err)
		}
		for _, c := range list.Items {
			out.Resources = append(out.Resources, &sdk.Resource{URI: s.contractURI(c.Key, c.Version), Name: fmt.Sprintf("%s@%d", c.Key, c.Version), Title: s.Secrets.Text(c.Title), MIMEType: jsonType})
		}
		if list.Next != nil {
			out.NextCursor = *list.Next
		}
		return out, nil
	}
}

// read returns what is at an address now.
func (s *server) read(ctx context.Context, uri string) (json.RawMessage, error) {
	text, err := s.fetch(ctx, uri)
	if problem.Is(err, problem.NotFound) {
		return nil, sdk.ResourceNotFoundError(s.Secrets.Text(uri))
	} else if err != nil {
		return nil, s.refusal(err)
	}
	return text, nil
}

// fetch takes an address only as this server would write it, so that no address stands for "the latest".
func (s *server) fetch(ctx context.Context, uri string) (json.RawMessage, error) {
	parts := strings.Split(strings.TrimPrefix(uri, s.root()), "/")
	last := parts[len(parts)-1]
	number, _ := strconv.Atoi(last) // zero if it is none
	switch {
	case len(parts) == 4 && number > 0 && uri == s.contractURI(parts[1], number):
		found, err := s.wholeContract(ctx, inContract{Contract: parts[1], Version: number})
		if err != nil {
			return nil, err
		}
		return encode(s.Secrets, found)
	case last != "" && uri == s.reportURI(last):
		report, err := valueOf(s.API.Report(ctx, last))
		if err != nil {
			return nil, err
		}
		return encode(s.Secrets, report)
	}
	return nil, problem.New(problem.NotFound, "This is no address of a version or a report.")
}
