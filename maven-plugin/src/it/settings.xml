<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the sample projects copy what the outer build has already downloaded. -->
<settings>
  <profiles>
    <profile>
      <id>outer-build</id>
      <repositories>
        <repository>
          <id>outer-build</id>
          <url>@localRepositoryUrl@</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>outer-build</id>
          <url>@localRepositoryUrl@</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>outer-build</activeProfile>
  </activeProfiles>
</settings>
