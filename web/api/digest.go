package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/digests"
	"terse/models"
)

// Digest is the user's digest of the key's workspace.
type Digest struct {
	Frequency models.Frequency `json:"frequency" enum:"off,weekly,monthly"`
	Email     string           `json:"email"`
	TimeZone  string           `json:"time_zone" example:"Europe/Paris" doc:"The zone of its days, and of the morning on which it is sent."`
	NextAt    *time.Time       `json:"next_at" doc:"When the next one is due. It is null if the digest is off or cannot be sent."`
}

// DigestChoice says how often the digest comes.
type DigestChoice struct {
	Frequency models.Frequency `json:"frequency" enum:"off,weekly,monthly"`
}

func (h *Handler) mountDigest() {
	const path = "/v1/me/digest"
	tags := []string{"Account"}
	operation(h, huma.Operation{
		OperationID: "getDigest", Method: http.MethodGet, Path: path, Summary: "Get your digest of this workspace", Tags: tags,
	}, h.getDigest)
	operation(h, huma.Operation{
		OperationID: "setDigest", Method: http.MethodPut, Path: path, Summary: "Set how often your digest is mailed", Tags: tags,
		Description: "Turning it on gets 409 if the site sends no e-mail, or your address is not confirmed.",
	}, func(c call, in *struct{ Body DigestChoice }) (*struct{ Body Digest }, error) {
		if _, err := h.Digests.Set(c, c.actor, digests.Choice{Frequency: in.Body.Frequency}); err != nil {
			return nil, err
		}
		return h.getDigest(c, nil)
	})
}

func (h *Handler) getDigest(c call, _ *struct{}) (*struct{ Body Digest }, error) {
	found, err := h.Digests.Get(c, c.actor)
	if err != nil {
		return nil, err
	}
	digest := Digest{Frequency: found.Frequency, Email: found.Email, TimeZone: found.Zone.String(), NextAt: found.NextAt}
	return &struct{ Body Digest }{digest}, nil
}
