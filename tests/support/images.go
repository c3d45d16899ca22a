package support

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/url"

	"terse/tests/harness"
)

// Unfurler is the user agent of a chat site that draws cards for links.
const Unfurler = "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"

// PNG is a file of one colour.
func PNG(width, height int, fill color.Color) string {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(fill), image.Point{}, draw.Src)
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes everything.
	return file.String()
}

// PutImage sends a file as a request's body.
func PutImage(user *harness.User, path, file string) *harness.Response {
	return user.WithHeader("Content-Type", "application/octet-stream").Do(http.MethodPut, path, file)
}

// GiveImage uploads a link's preview image, and returns its public address.
func GiveImage(user *harness.User, link harness.Link, file string) string {
	var answer struct {
		Preview struct {
			URL string `json:"image_url"`
		}
	}
	PutImage(user, harness.LinkPath(link.Code)+"/preview/image", file).Expect(http.StatusOK).Decode(&answer)
	return answer.Preview.URL
}

// UseBuildersStores gives a workspace a template, a tag's colour, a QR logo and a preview image.
func UseBuildersStores(user *harness.User, link harness.Link, text string) {
	AddTemplate(user, text, harness.Fields{"source": text})
	user.Edit(link.Code, harness.Fields{"preview": harness.Fields{"title": text, "description": text}}).Expect(http.StatusOK)
	GiveImage(user, link, PNG(120, 63, color.Black))
	PutImage(user, "/v1/qr-style/logo", PNG(40, 40, color.Black)).Expect(http.StatusOK)
	user.Do(http.MethodPatch, "/v1/tags/"+url.PathEscape(link.Tags[0]), harness.Fields{"color": "green"}).Expect(http.StatusOK)
}
