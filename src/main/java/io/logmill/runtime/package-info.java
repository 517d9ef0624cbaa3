/** Assembles pipeline definitions into running pipelines. */
@NullMarked
package io.logmill.runtime;

import org.jspecify.annotations.NullMarked;
