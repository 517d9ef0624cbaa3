/** Delimited text, plain or in Base64. */
@NullMarked
package io.logmill.format.text;

import org.jspecify.annotations.NullMarked;
