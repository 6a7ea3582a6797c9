<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:clmatrix:regressions:{{ links::escape_for_query(base_url) }}</id>
  <title>clmatrix: regressions and fixes</title>
  <author><name>clmatrix</name></author>
  <link rel="self" href="{{ base_url }}{{ scope.link("/feed.atom") }}"/>
  <link href="{{ base_url }}{{ scope.link("/regressions") }}"/>
  <updated>{{ self.updated().to_rfc3339() }}</updated>
{%- for entry in entries %}
  <entry>
    <id>urn:uuid:{{ entry.id }}</id>
    <title>{{ Self::title(entry) }}</title>
    <link href="{{ base_url }}{{ self.link(entry) }}"/>
    <published>{{ entry.published.to_rfc3339() }}</published>
    <updated>{{ entry.updated.to_rfc3339() }}</updated>
    <summary>{{ Self::summary(entry) }}</summary>
  </entry>
{%- endfor %}
</feed>
