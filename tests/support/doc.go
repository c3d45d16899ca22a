// Package support holds the steps and fixtures that the tests of several areas share, in a file for each subject.
// Package harness runs Terse; this one uses its features. A helper that only one area needs stays in that area's folder.
package support
