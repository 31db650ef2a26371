package evidence

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
)

// A Measurement is what must be known of a file before memory is reserved to read it.
type Measurement struct {
	Size   int64 // unpacked, and at most MaxBytes
	Packed bool
}

// Measure works in constant memory, and leaves any damage for Read to name.
//
// A gzip file ends with the size of its last member, so a file of one member need not be unpacked. If that
// size is false, the file fails gzip's own check, and ReadWithoutTokens parses no more than was stated. A file
// that may have several members, as "cat a.gz b.gz" makes, is unpacked and counted.
func (f RunFile) Measure() Measurement {
	measured := Measurement{Size: min(f.Size, MaxBytes)}
	f.use(func(raw *bufio.Reader) {
		measured.Packed = bytes.HasPrefix(head(raw), gzipMagic)
		if measured.Packed {
			measured.Size = statedSize(raw)
		}
	})
	if measured.Size > MaxBytes {
		f.use(func(raw *bufio.Reader) {
			measured.Size, _ = io.Copy(io.Discard, unpack(raw))
		})
	}
	measured.Size = min(measured.Size, MaxBytes)
	return measured
}

func (f RunFile) use(read func(*bufio.Reader)) {
	if raw, err := f.Open(); err == nil {
		read(bufio.NewReader(raw))
		_ = raw.Close() // it was only read
	}
}

// statedSize returns the size in a gzip file's trailer, or more than MaxBytes if that may not be the whole file's.
func statedSize(raw *bufio.Reader) int64 {
	const memberStart, trailer = "\x1f\x8b\x08", 4
	for step := 1; ; step = headBytes - trailer {
		_, _ = raw.Discard(step) // these bytes are in the buffer
		window := head(raw)
		switch {
		case len(window) < trailer, bytes.Contains(window, []byte(memberStart)):
			return MaxBytes + 1
		case len(window) < headBytes:
			return int64(binary.LittleEndian.Uint32(window[len(window)-trailer:]))
		}
	}
}
