package io.logmill.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Tells from a request which role its sender has. */
final class Callers {
    static final String INGEST = "INGEST";
    static final String ADMIN = "ADMIN";

    private static final String BEARER = "Bearer ";
    private static final Pattern LOOPBACK_HOST = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    private final AuthProperties settings;

    Callers(AuthProperties settings) {
        this.settings = settings;
    }

    /** Null if the sender has none. */
    @Nullable
    String roleOf(HttpServletRequest request) {
        if (!settings.hasTokens()) {
            return isFromAnotherSite(request) ? null : ADMIN;
        }
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return null;
        }
        byte[] token = header.substring(BEARER.length()).strip().getBytes(UTF_8);
        return isAmong(token, settings.adminTokens()) ? ADMIN : isAmong(token, settings.ingestTokens()) ? INGEST : null;
    }

    private static boolean isAmong(byte[] token, List<String> known) {
        return known.stream().anyMatch(candidate -> MessageDigest.isEqual(token, candidate.getBytes(UTF_8)));
    }

    /** A browser names the page's site in Origin. A site whose name was pointed at this machine shows in Host. */
    private boolean isFromAnotherSite(HttpServletRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        String fetchSite = request.getHeader("Sec-Fetch-Site");
        return (!settings.allowAnonymous()
                        && !LOOPBACK_HOST.matcher(request.getServerName()).matches())
                || (origin != null
                        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST)))
                || "cross-site".equals(fetchSite)
                || "same-site".equals(fetchSite);
    }
}
