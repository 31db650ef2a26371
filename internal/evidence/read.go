package evidence

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"

	"assent/internal/base/problem"
)

// headBytes is how much of a file's start decides its format.
const headBytes = 4096

var gzipMagic = []byte{0x1f, 0x8b}

// Read reads a whole evidence file, finding its format from its content. It refuses a file with a
// *problem.Error, Invalid or TooLarge, and never returns part of one. An error of r is returned wrapped.
func Read(r io.Reader) (*File, error) {
	// Room for the whole file halves the memory that JSON takes. The part that stays unused is never paged in.
	room := int64(MaxBytes)
	if sized, ok := r.(interface{ Size() int64 }); ok {
		room = min(room, sized.Size())
	}
	return read(r, MaxBytes, func(content io.Reader) (*File, error) { return parse(content, room, io.Discard) })
}

// read unpacks a file once, as a stream, and gives use no more than limit bytes of it.
func read(r io.Reader, limit int64, use func(content io.Reader) (*File, error)) (*File, error) {
	src := &source{r: r}
	content := unpack(src)
	file, err := use(io.LimitReader(content, limit))
	// A file that did not arrive, is too large or is damaged is refused for that, whatever its start looked like.
	_, contentErr := io.Copy(io.Discard, content)
	_, srcErr := io.Copy(io.Discard, src)
	switch {
	case srcErr != nil:
		return nil, srcErr
	case problem.Is(contentErr, problem.TooLarge):
		return nil, contentErr
	case contentErr != nil, content.size > limit:
		return nil, unreadable(1, "The gzip data is damaged or cut off. Compress the report again.")
	}
	return file, err
}

// parse reads unpacked content to its end, and writes it to decoded as UTF-8.
func parse(content io.Reader, size int64, decoded io.Writer) (*File, error) {
	text, err := decode(bufio.NewReader(content))
	if err != nil {
		return nil, err
	}
	text = io.TeeReader(text, decoded)
	buffered := bufio.NewReaderSize(text, headBytes)
	start := bytes.Clone(head(buffered))
	file, err := parseText(buffered, size)
	err = refuseByStart(start, err)
	_, _ = io.Copy(io.Discard, text) // read reports a failure
	return file, err
}

func parseText(text *bufio.Reader, size int64) (*File, error) {
	whole := head(text)
	start := bytes.TrimLeft(whole, " \t\r\n")
	if bytes.IndexByte(start[:min(len(start), 8)], 0) >= 0 {
		return nil, unreadable(1, "The file is not text, or its encoding is neither UTF-8 nor UTF-16 with a byte-order mark.")
	}
	if bytes.HasPrefix(start, []byte("<")) {
		return readXML(text)
	}
	for _, format := range formats {
		if format.syntax.start != nil && format.syntax.start(start) {
			return format.syntax.text(text)
		}
	}
	if bytes.HasPrefix(start, []byte("{")) {
		return readJSON(text, size)
	}
	if len(start) == 0 && len(whole) < headBytes {
		return nil, unreadable(1, "The file is empty. Check that the tool ran and wrote its report.")
	}
	return readStream(text)
}

// unpack streams a file's content, up to MaxBytes.
func unpack(r io.Reader) *source {
	raw := bufio.NewReader(r)
	if !bytes.HasPrefix(head(raw), gzipMagic) {
		return &source{r: raw}
	}
	unpacked, err := gzip.NewReader(raw)
	return &source{r: unpacked, err: err}
}

// head returns the start of r without consuming it. A read error is left for Read to find in its source.
func head(r *bufio.Reader) []byte {
	start, _ := r.Peek(headBytes)
	return start
}

// source enforces MaxBytes and repeats its first error, so that no layer above can lose that error
// or report it as a fault of the file.
type source struct {
	r    io.Reader
	size int64
	err  error
}

func (s *source) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	s.size += int64(n)
	switch {
	case s.size > MaxBytes:
		s.err = tooLarge()
	case err == io.EOF:
		s.err = io.EOF
	case err != nil:
		s.err = fmt.Errorf("read evidence: %w", err)
	}
	return n, s.err
}

func tooLarge() error {
	return problem.New(problem.TooLarge,
		"An evidence file may hold at most %d MiB, also after decompression. Leave the tests' output out of it, or upload it in shards.", MaxBytes>>20)
}

func tooDeep(line int) error {
	return problem.Line(line, "An evidence file may have at most %d levels of nesting.", maxDepth)
}

// unreadable refuses a file as a whole, and says what Assent can read instead.
func unreadable(line int, format string, args ...any) *problem.Error {
	return problem.Line(line, "%s %s", fmt.Sprintf(format, args...), knownFormats)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}
