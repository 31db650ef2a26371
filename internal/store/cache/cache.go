// Package cache keeps the values that were used last, up to a number of bytes.
package cache

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// overhead is what an item is taken to need beside its value.
const overhead = 256

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mutex      sync.Mutex
	items      *simplelru.LRU[K, item[V]]
	used, most int
}

type item[V any] struct {
	value V
	size  int
}

// New returns a cache for so many bytes.
func New[K comparable, V any](most int) *Cache[K, V] {
	c := &Cache[K, V]{most: most}
	c.items, _ = simplelru.NewLRU(math.MaxInt, func(_ K, gone item[V]) { c.used -= gone.size }) // it refuses only a size below 1
	return c
}

// Get returns the value under a key, if it is still kept.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found, ok := c.items.Get(key)
	return found.value, ok
}

// Remove forgets the value under a key.
func (c *Cache[K, V]) Remove(key K) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.items.Remove(key)
}

// Put replaces the value under a key. One that would take over half of the cache is not kept.
func (c *Cache[K, V]) Put(key K, value V, size int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.items.Remove(key)
	if size += overhead; size > c.most/2 {
		return
	}
	c.items.Add(key, item[V]{value, size})
	for c.used += size; c.used > c.most; {
		c.items.RemoveOldest()
	}
}
