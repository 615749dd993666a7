package org.nexq.internal.launcher.data;

import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nexq.internal.config.PercentEncoding;
import org.nexq.internal.process.Failure;

/** Connects to the database that is being imported, by the URL that nex-go's servers take. */
final class SourceDatabase {
    private static final Pattern URL = Pattern.compile(
            "(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/@]*)(?::(?<password>[^?]*))?@)?(?<place>[^@/?]+/[^/?]+)(?<parameters>\\?.*)?");

    private SourceDatabase() {}

    static Connection connect(String url) throws SQLException {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw Failure.usage("The URL must be of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE.");
        }
        // The driver would log a URL that it cannot parse, so the address is tried without the parameters.
        DriverManager.getDriver("jdbc:postgresql://" + parts.group("place"));
        Properties settings = new Properties();
        settings.setProperty("ApplicationName", "nexq import");
        Optional.ofNullable(System.getenv("PGPASSWORD"))
                .ifPresent(password -> settings.setProperty("password", password));
        for (String key : List.of("user", "password")) {
            if (parts.group(key) != null) {
                settings.setProperty(key, PercentEncoding.decode(parts.group(key)));
            }
        }
        return DriverManager.getConnection(
                "jdbc:postgresql://" + parts.group("place") + Objects.toString(parts.group("parameters"), ""),
                settings);
    }
}
