package shlink

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/labstack/echo/v4"

	"terse/app/shlink"
	"terse/internal/nullable"
	"terse/web/page"
)

// allItems is the itemsPerPage that asks for one page with everything.
const allItems = -1

type window struct{ page, size int64 }

func (in *inputs) window(usualSize int64) window {
	w := window{
		page: cmp.Or(nullable.Value(in.number("page", 1)), 1),
		size: cmp.Or(nullable.Value(in.number("itemsPerPage", allItems)), usualSize),
	}
	if w.size == allItems && w.page > 1 {
		in.refuse("page", "must be 1 where all items are on one page. Set itemsPerPage.")
	}
	return w
}

func (w window) offset() int64 { return (w.page - 1) * max(w.size, 0) }

// cut takes the window out of a whole list.
func cut[T any](items []T, w window) []T {
	if items = items[min(w.offset(), int64(len(items))):]; w.size != allItems {
		items = items[:min(w.size, int64(len(items)))]
	}
	return items
}

// streamPage answers with a page of any length, whose items come in parts. Each part comes with the length of the whole list.
func streamPage[T any](h *Handler, c *call, name string, w window, produce func(emit func(total int64, part []T) error) error) error {
	return page.Stream(c.echo, h.Log, echo.MIMEApplicationJSON, func(to io.Writer) error {
		pagination := shlink.Pagination{CurrentPage: w.page, ItemsPerPage: w.size, PagesCount: 1}
		// The opening waits for the first item, so that an error before it can still be answered.
		opening, separator := fmt.Sprintf(`{%q:{"data":[`, name), ""
		err := produce(func(total int64, part []T) error {
			if pagination.TotalItems = total; len(part) == 0 {
				return nil
			}
			list, err := json.Marshal(part)
			if err == nil {
				_, err = fmt.Fprintf(to, "%s%s%s", opening, separator, list[1:len(list)-1])
			}
			opening, separator, pagination.ItemsInCurrentPage = "", ",", pagination.ItemsInCurrentPage+int64(len(part))
			return err
		})
		if err != nil {
			return err
		}
		if w.size == allItems {
			pagination.ItemsPerPage = max(pagination.TotalItems, 1)
		} else {
			pagination.PagesCount = max((pagination.TotalItems+w.size-1)/w.size, 1)
		}
		ending, err := json.Marshal(pagination)
		if err == nil {
			_, err = fmt.Fprintf(to, `%s],"pagination":%s}}`, opening, ending)
		}
		return err
	})
}

func writePage[T any](h *Handler, c *call, name string, w window, total int, items []T) error {
	return streamPage(h, c, name, w, func(emit func(int64, []T) error) error { return emit(int64(total), items) })
}
