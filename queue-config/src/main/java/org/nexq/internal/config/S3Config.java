package org.nexq.internal.config;

import static org.nexq.internal.config.InvalidKey.require;

import java.net.URL;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.process.Failure;

/**
 * The {@code store.s3} section.
 *
 * @param url the server, the bucket and any prefix. Keys that were typed in it are moved to their own components.
 * @param publicUrl the server as players reach it, if that differs
 */
public record S3Config(
        String url,
        @Nullable String accessKey,
        @Nullable String secretKey,
        @Nullable String region,
        @Nullable String publicUrl) {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d{1,5})?";
    private static final Pattern URL =
            Pattern.compile("(?<scheme>(?i:https?)://)(?:(?<access>[^:/@]+):(?<secret>.+)@)?(?<host>" + HOST
                    + ")/(?<bucket>[a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?<prefix>(?:/\\w[\\w.-]*)*)/?");
    private static final Pattern REGION_IN_HOST = Pattern.compile("s3[.-]([a-z]+-[a-z]+-\\d+)\\.");

    public S3Config {
        Matcher parts = parts(url);
        if (parts.group("access") != null) {
            accessKey = Objects.requireNonNullElse(accessKey, PercentEncoding.decode(parts.group("access")));
            secretKey = Objects.requireNonNullElse(secretKey, PercentEncoding.decode(parts.group("secret")));
        }
        url = parts.group("scheme").toLowerCase(Locale.ROOT) + parts.group("host") + "/" + parts.group("bucket")
                + parts.group("prefix");
        require(
                accessKey != null && secretKey != null,
                "url",
                "needs KEY:SECRET@ before its host, or access-key and secret-key beside it");
        require(
                publicUrl == null || publicUrl.matches("https?://" + HOST + "/?"),
                "public-url",
                "must be of the form https://HOST[:PORT]");
    }

    /** Reads a URL from the command line. Keys that it lacks come from the variables that other S3 tools read. */
    public static S3Config ofOption(String option, String url) {
        boolean hasKeys = url.contains("@");
        try {
            return new S3Config(
                    url,
                    hasKeys ? null : System.getenv("AWS_ACCESS_KEY_ID"),
                    hasKeys ? null : System.getenv("AWS_SECRET_ACCESS_KEY"),
                    System.getenv("AWS_REGION"),
                    null);
        } catch (InvalidKey e) {
            throw Failure.usage(
                    option + " must be a directory, or of the form https://KEY:SECRET@HOST[:PORT]/BUCKET[/PREFIX].");
        }
    }

    /** The scheme, the host and the port. */
    public String endpoint() {
        return url.substring(0, parts(url).end("host"));
    }

    public String bucket() {
        return parts(url).group("bucket");
    }

    /** What all keys begin with: nothing, or a path that ends in a slash. */
    public String prefix() {
        return (parts(url).group("prefix") + "/").substring(1);
    }

    /** The one that was typed, or else the one in the host's name, or else the one that most servers take. */
    @Override
    public String region() {
        if (region != null) {
            return region;
        }
        Matcher inHost = REGION_IN_HOST.matcher(endpoint());
        return inHost.find() ? inHost.group(1) : "us-east-1";
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return url;
    }

    private static Matcher parts(String url) {
        Matcher parts = URL.matcher(url.strip());
        require(parts.matches(), "url", "must be of the form https://KEY:SECRET@HOST[:PORT]/BUCKET[/PREFIX]");
        return parts;
    }
}
