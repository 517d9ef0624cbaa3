/** Compiles a pattern to a matcher over UTF-8 bytes. */
@NullMarked
package io.logmill.regex;

import org.jspecify.annotations.NullMarked;
