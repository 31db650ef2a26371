package handlers

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"

	"assent/internal/api"
	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/spec"
)

// clientBody wraps errors in reading a request, so that a client's disconnect is not reported as a database outage.
type clientBody struct{ io.Reader }

func (b clientBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = &problem.Error{Code: problem.Invalid, Message: "The request did not arrive in time. It has a minute, or ten for an upload or an import. Send it again.", Cause: err}
	} else if err != nil && !errors.Is(err, io.EOF) {
		err = &problem.Error{Code: problem.Invalid, Message: "The request broke off before its end. Send it again.", Cause: err}
	}
	return n, err
}

// readAtMost reads a body that may hold no more than a document does.
func readAtMost(limit int64, body io.Reader, declared int64) ([]byte, error) {
	if declared > limit {
		return nil, document.TooLarge()
	}
	data, err := io.ReadAll(io.LimitReader(clientBody{body}, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, document.TooLarge()
	}
	return data, err
}

func (from *input) readAPIBody(r *http.Request, route Route) (err error) {
	if err := known(route.In, from.query, "query"); err != nil {
		return err
	}
	switch {
	case route.takesReport() && r.ContentLength > api.MaxReportBytes:
		err = reportTooLarge()
	case route.takesReport():
		from.report = clientBody{r.Body}
	case !route.TakesFile():
		from.json, err = readAtMost(document.MaxBytes, r.Body, r.ContentLength)
	case route.takesSpec() && r.ContentLength > spec.MaxFileBytes:
		err = spec.FileTooLarge()
	case route.takesBundle() && r.ContentLength > api.MaxImportBytes:
		err = api.ImportTooLarge()
	case route.takesRuns() && r.ContentLength > evidence.MaxRunBytes:
		err = evidence.RunTooLarge()
	case !route.takesBundle() && !route.takesRuns() && r.ContentLength > evidence.MaxBytes:
		err = problem.New(problem.TooLarge, "An evidence file may be at most 64 MiB. Split the report into shards.")
	default:
		from.file = clientBody{r.Body}
	}
	return err
}

// readForm takes in a form. Its fields also stand for the query, which a form cannot set.
func (from *input) readForm(r *http.Request, route Route) (err error) {
	from.form = url.Values{}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		err = from.readParts(r)
	} else {
		err = from.readFields(r)
	}
	if err != nil {
		return err
	}
	for name, values := range from.form {
		from.query[name] = append(from.query[name], values...)
	}
	return known(route.In, from.query, "json", "query")
}

// readFields reads a plain form. The limit is on what was typed, which encoding makes up to three
// times as long.
func (from *input) readFields(r *http.Request) error {
	data, err := readAtMost(3*document.MaxBytes, r.Body, r.ContentLength)
	if err != nil {
		return err
	}
	if len(data)-2*bytes.Count(data, []byte("%")) > document.MaxBytes {
		return document.TooLarge()
	}
	if from.form, err = url.ParseQuery(string(data)); err != nil {
		return unreadable(err)
	}
	return nil
}

// readParts reads a multipart form's fields up to its file, which is left to be streamed.
func (from *input) readParts(r *http.Request) error {
	const partOverhead = 100
	parts, err := r.MultipartReader()
	if err != nil {
		return unreadable(err)
	}
	for left := int64(document.MaxBytes); ; {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return unreadable(err)
		}
		if part.FormName() == "file" {
			if part.FileName() != "" {
				from.file = io.MultiReader(clientBody{part}, lastPart{parts})
				from.form.Set("name", cmp.Or(from.form.Get("name"), part.FileName()))
			}
			return nil
		}
		left -= int64(len(part.FormName())) + partOverhead
		value, err := readAtMost(left, part, 0)
		if err != nil {
			return err
		}
		left -= int64(len(value))
		from.form.Add(part.FormName(), string(value))
	}
}

// lastPart reads a multipart form's file, and fails if a field follows it, since that field would be ignored.
type lastPart struct{ parts *multipart.Reader }

func (l lastPart) Read([]byte) (int, error) {
	if _, err := l.parts.NextPart(); !errors.Is(err, io.EOF) {
		return 0, problem.Field("file", "the file must be the form's last part")
	}
	return 0, io.EOF
}

func unreadable(err error) error {
	return problem.New(problem.Invalid, "The form cannot be read: %v", err)
}
