/** Turns bytes into rows and dead letters, under a pipeline's policies. */
@NullMarked
package io.logmill.pipeline;

import org.jspecify.annotations.NullMarked;
