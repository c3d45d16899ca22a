package api

import (
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Notice is news of the user's links.
type Notice struct {
	ID        int64     `json:"id"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	URL       string    `json:"url" doc:"The dashboard page that has the rest."`
	Read      bool      `json:"read"`
	CreatedAt time.Time `json:"created_at"`
}

// NoticePage is one page of notices.
type NoticePage struct {
	Items      []Notice `json:"items" nullable:"false"`
	Unread     int64    `json:"unread" doc:"Unread notices on all pages."`
	NextCursor *string  `json:"next_cursor" doc:"Send it as cursor to get the next page. It is null on the last."`
}

// NoticesRead says how far the user has read.
type NoticesRead struct {
	Through int64 `json:"through" doc:"The id of the newest notice to mark."`
}

func (h *Handler) mountNotices() {
	tags := []string{"Account"}
	operation(h, huma.Operation{
		OperationID: "listNotices", Method: http.MethodGet, Path: "/v1/notices", Summary: "List notices, newest first", Tags: tags,
	}, h.listNotices)
	operation(h, huma.Operation{
		OperationID: "readNotices", Method: http.MethodPost, Path: "/v1/notices/read", Summary: "Mark notices as read", Tags: tags,
	}, func(c call, in *struct{ Body NoticesRead }) (*struct{}, error) {
		return nil, h.Notices.MarkRead(c, c.actor, in.Body.Through)
	})
}

func (h *Handler) listNotices(c call, in *struct {
	Cursor int64 `query:"cursor"`
},
) (*struct{ Body NoticePage }, error) {
	found, next, err := h.Notices.List(c, c.actor.UserID, in.Cursor)
	if err != nil {
		return nil, err
	}
	list := NoticePage{Items: make([]Notice, len(found))}
	for i, n := range found {
		list.Items[i] = Notice{
			ID: n.ID, Title: n.Title, Body: n.Body, URL: h.BaseURL + n.Path, Read: n.ReadAt != nil, CreatedAt: n.CreatedAt.UTC(),
		}
	}
	if next != 0 {
		list.NextCursor = new(strconv.FormatInt(next, 10))
	}
	list.Unread, err = h.Notices.Unread(c, c.actor.UserID)
	return &struct{ Body NoticePage }{list}, err
}
