/** Backfills files into a pipeline's sinks. */
@NullMarked
package io.logmill.source.files;

import org.jspecify.annotations.NullMarked;
