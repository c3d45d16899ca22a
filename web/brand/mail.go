package brand

import (
	"context"
	"strings"

	"terse/app/notices"
	"terse/app/site"
	"terse/app/site/theme"
	"terse/internal/colour"
	"terse/paths"
	brandviews "terse/views/brand"
)

// Letterhead signs a message with the site's name and support address. It adds HTML only where there is a logo or an accent to show.
func (b *Brand) Letterhead(ctx context.Context, message notices.Email) (notices.Email, error) {
	values := b.Site.Current()
	if values.Accent != "" || len(values.Logo) > 0 {
		var html strings.Builder
		if err := brandviews.Mail(b.mailView(values, message)).Render(ctx, &html); err != nil {
			return message, err
		}
		message.HTML, message.Logo = html.String(), values.Logo
	}
	if values.Name != site.DefaultName {
		message.Sender = values.Name
	}
	if message.Sender != "" || values.SupportEmail != "" {
		message.Body += "\n-- \n" + strings.TrimSpace(values.Name+"\n"+values.SupportEmail) + "\n"
	}
	return message, nil
}

func (b *Brand) mailView(values *site.Site, message notices.Email) brandviews.MailView {
	light := palette(theme.Light, values)
	view := brandviews.MailView{
		Site: b.view(values), Subject: message.Subject,
		Fill: colour.Hex(light.Fill), OnFill: colour.Hex(light.OnFill), Link: colour.Hex(light.Text),
	}
	if len(values.Logo) > 0 {
		view.Logo = "cid:" + notices.LogoID
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(message.Body), "\n\n") {
		var lines []brandviews.MailLine
		for line := range strings.SplitSeq(paragraph, "\n") {
			lines = append(lines, b.mailLine(line, message.Button))
		}
		view.Paragraphs = append(view.Paragraphs, lines)
	}
	return view
}

// mailLine links only to the dashboard, since any other address in a message may be a user's text.
func (b *Brand) mailLine(line string, button notices.Button) brandviews.MailLine {
	if line != "" && line == button.URL {
		return brandviews.MailLine{Text: button.Label, URL: line, Button: true}
	}
	last := line[strings.LastIndex(line, " ")+1:]
	if strings.HasPrefix(last, b.BaseURL+paths.Dashboard+"/") && !strings.Contains(last, "..") {
		return brandviews.MailLine{Text: line, URL: last}
	}
	return brandviews.MailLine{Text: line}
}
