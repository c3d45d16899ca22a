// Package imports draws an import's upload, preview and progress.
package imports
