package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/cli/client"
)

type kind bool

const (
	reads  kind = true
	writes kind = false
)

// vetted is an input that is validated before its secrets are redacted.
type vetted interface{ vet(redact.Secrets) error }

// tool does its work only when asked, since making a schema takes time.
type tool struct {
	schema func() *jsonschema.Schema
	offer  func()
}

func addTool[In, Out any](s *server, name string, k kind, description string, do func(context.Context, In) (Out, error)) {
	s.tools[name] = tool{schema: schemaOf[In], offer: func() { offerTool(s, name, k, description, do) }}
}

func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {Type: "object"}},
	})
	if err != nil {
		panic(err) // the type is at fault, and no call
	}
	return schema
}

// IsNamesake reports whether a call has the name of one of Assent's tools, and an argument that this tool
// does not take, or none for one that it requires. Such a call can only be meant for another server.
func IsNamesake(name string, arguments json.RawMessage) bool {
	s := &server{}
	s.addTools()
	ours, named := s.tools[name]
	if !named {
		return false
	}
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return true
	}
	schema := ours.schema()
	for argument := range given {
		if schema.Properties[argument] == nil {
			return true
		}
	}
	return slices.ContainsFunc(schema.Required, func(argument string) bool { return given[argument] == nil })
}

// offerTool offers a function as a tool. No secret gets into it, or out of it.
func offerTool[In, Out any](s *server, name string, k kind, description string, do func(context.Context, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schemaOf[In](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: k == reads, DestructiveHint: new(false), OpenWorldHint: new(false)}}
	sdk.AddTool(s.sdk, tool, func(ctx context.Context, req *sdk.CallToolRequest, given In) (*sdk.CallToolResult, any, error) {
		in, err := withoutSecrets(s.Secrets, given, req.Params.Arguments)
		if err != nil {
			return nil, nil, err
		}
		defer sendProgress(ctx, req)()
		out, err := do(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		text, err := encode(s.Secrets, out)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}, StructuredContent: text}, nil, err
	})
}

// withoutSecrets reads the arguments again from their bytes, which also keeps the digits of a large
// number that the SDK has rounded.
func withoutSecrets[In any](secrets redact.Secrets, given In, arguments json.RawMessage) (in In, err error) {
	if input, ok := any(given).(vetted); ok {
		err = input.vet(secrets)
	}
	if err == nil && len(arguments) > 0 {
		err = json.Unmarshal(secrets.JSON(arguments), &in)
	}
	return in, err
}

func encode[T any](secrets redact.Secrets, value T) (json.RawMessage, error) {
	text, err := json.Marshal(value)
	return secrets.JSON(text), err
}

// cleaningRefusals redacts secrets from errors, including the SDK's, which quote an invalid argument.
func (s *server) cleaningRefusals(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, req)
		if called, ok := result.(*sdk.CallToolResult); ok && called != nil && called.GetError() != nil {
			called.Content = []sdk.Content{&sdk.TextContent{Text: s.refusal(called.GetError()).Error()}}
		}
		return result, err
	}
}

// refusal puts the API's code before an error, for an agent to act on.
func (s *server) refusal(err error) error {
	text := err.Error()
	if refused, ok := errors.AsType[*problem.Error](err); ok {
		text = string(refused.Code) + ": " + text
	}
	return errors.New(s.Secrets.Text(text))
}

func valueOf[T any](reply *client.Reply[T], err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	return reply.Value, nil
}

const (
	// longestWait, in seconds, and lastPoll add up to less than the minute after which many clients give up on a call.
	longestWait = 50
	lastPoll    = 5 * time.Second
)

type waiting struct {
	ID      string `json:"id"`
	Seconds *int   `json:"seconds,omitempty" jsonschema:"The longest to wait: 50 unless you give less. With 0 it looks once."`
}

// await polls until done or the deadline, and retries while the server is down.
func await[T any](ctx context.Context, in waiting, look func(context.Context, string) (*client.Reply[T], error), done func(T) bool) (none T, _ error) {
	seconds := longestWait
	if in.Seconds != nil {
		seconds = min(*in.Seconds, longestWait)
	}
	if seconds < 0 {
		return none, problem.Field("seconds", "this must be from 0 to %d", longestWait)
	}
	ctx, cancel := context.WithTimeout(ctx, longestWait*time.Second+lastPoll)
	defer cancel()
	return valueOf(client.Await(ctx, client.Wait[T]{
		Limit: time.Duration(seconds) * time.Second, Done: done,
		Poll:      func() (*client.Reply[T], error) { return look(ctx, in.ID) },
		Retryable: func(err error, _ time.Duration) bool { return problem.Is(err, problem.Unavailable) },
	}))
}
