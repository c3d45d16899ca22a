package api

import "terse/internal/paging"

// PageWindow is the part of a request that says which page is meant.
type PageWindow struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

// PageOf is one page of a list.
type PageOf[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Send it as cursor to get the next page. It is null on the last."`
}

func pageBody[Row, T any](found paging.Page[Row], present func(Row) T) *struct{ Body PageOf[T] } {
	list := PageOf[T]{Items: make([]T, len(found.Items))}
	for i, row := range found.Items {
		list.Items[i] = present(row)
	}
	if found.NextCursor != "" {
		list.NextCursor = &found.NextCursor
	}
	return &struct{ Body PageOf[T] }{list}
}
