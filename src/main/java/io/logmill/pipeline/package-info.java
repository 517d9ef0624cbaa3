/** Bytes in, rows and dead letters out, under a pipeline's policies. */
@NullMarked
package io.logmill.pipeline;

import org.jspecify.annotations.NullMarked;
