/** What a parser or a file format implements. */
@NullMarked
package io.logmill.api;

import org.jspecify.annotations.NullMarked;
