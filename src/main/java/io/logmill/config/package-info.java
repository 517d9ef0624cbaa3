/** The pipeline file: plain records, and the strict loader that makes them. */
@NullMarked
package io.logmill.config;

import org.jspecify.annotations.NullMarked;
