package cache

import (
	"slices"
	"testing"
)

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	const size = 1000
	c := New[string, int](3 * (size + overhead))
	want := func(when string, keys ...string) {
		t.Helper()
		if got := c.items.Keys(); !slices.Equal(got, keys) || c.used != len(keys)*(size+overhead) {
			t.Fatalf("%s: it keeps %v in %d bytes, want %v", when, got, c.used, keys)
		}
	}
	for i, key := range []string{"a", "b", "c", "c"} {
		c.Put(key, i, size)
	}
	want("a value that is replaced counts once", "a", "b", "c")
	if value, ok := c.Get("c"); !ok || value != 3 {
		t.Fatalf("c is %d, %t", value, ok)
	}
	c.Get("a")
	c.Put("d", 4, size)
	want("past the limit", "c", "a", "d")
	c.Put("a", 5, 2*size)
	want("a value that is too large takes the old one with it", "c", "d")
}
