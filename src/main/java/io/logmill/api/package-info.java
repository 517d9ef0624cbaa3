/** The interfaces that plug-ins implement: parsers, file formats, functions and aggregates. */
@NullMarked
package io.logmill.api;

import org.jspecify.annotations.NullMarked;
