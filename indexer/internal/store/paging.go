package store

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/indexer/model"
)

// The keys before a list's first item.
const (
	top    int64 = math.MaxInt64 // of one that descends
	bottom int64 = -1            // of one that ascends
)

// A pager gathers a page. Its cursor is the list's letter and the sort keys of the page's last item,
// so a deep page costs no more than the first, and new items do not shift later pages.
type pager[T any] struct {
	model.Page[T]
	list  string
	limit int
	after []int64 // the keys to go on from
	last  []int64
}

// newPager takes the keys from which a first page starts.
func newPager[T any](list string, paging model.Paging, start ...int64) (*pager[T], error) {
	p := &pager[T]{Page: model.Page[T]{Items: []T{}}, list: list, limit: paging.Limit, after: start}
	if p.limit == 0 {
		p.limit = model.DefaultLimit
	}
	if p.limit < 0 || p.limit > model.MaxLimit {
		return nil, fmt.Errorf("%w: the limit is %d: want 1 to %d", model.ErrBadQuery, p.limit, model.MaxLimit)
	}
	if paging.Cursor != "" {
		if p.after = parseCursor(list, paging.Cursor, len(start)); p.after == nil {
			return nil, fmt.Errorf("%w: %.40q is not a cursor of this list: use the last page's next, or none", model.ErrBadQuery, paging.Cursor)
		}
	}
	return p, nil
}

func formatCursor(list string, keys []int64) string {
	for _, key := range keys {
		list += "." + strconv.FormatInt(key, 10)
	}
	return list
}

// parseCursor returns nil unless the cursor is one that formatCursor could give.
func parseCursor(list, cursor string, count int) (keys []int64) {
	for _, digits := range strings.SplitN(cursor, ".", count+1)[1:] {
		key, err := strconv.ParseUint(digits, 10, 62) // which leaves room to add to it
		if err != nil {
			return nil
		}
		keys = append(keys, int64(key))
	}
	if len(keys) != count || formatCursor(list, keys) != cursor {
		return nil
	}
	return keys
}

// add adds an item, unless the page is full: then it sets the cursor, and reports false.
func (p *pager[T]) add(item T, keys ...int64) bool {
	if len(p.Items) == p.limit {
		p.Next = new(formatCursor(p.list, p.last))
		return false
	}
	p.Items, p.last = append(p.Items, item), keys
	return true
}

// need turns the absence of a row into [model.ErrNotFound].
func need(found bool, err error, format string, args ...any) error {
	if err == nil && !found {
		return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), model.ErrNotFound)
	}
	return err
}

// A where is a list of conditions.
type where struct {
	sql  string
	args []any
}

func (w *where) and(condition string, args ...any) {
	if w.sql == "" {
		w.sql = " WHERE " + condition
	} else {
		w.sql += " AND " + condition
	}
	w.args = append(w.args, args...)
}
